import * as np from "numlane";
import { job } from "./job.js";

console.log(JSON.stringify(job(np)));
