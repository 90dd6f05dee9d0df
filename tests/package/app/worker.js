import * as np from "numlane";
import { job } from "./job.js";

self.onmessage = () => postMessage(job(np));
