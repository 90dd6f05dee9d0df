import * as np from "numlane/fetch";
import { job } from "./job.js";

await np.init();
console.log(JSON.stringify(job(np)));
