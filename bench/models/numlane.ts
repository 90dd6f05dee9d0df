// What numlane's rows of inference and of training share.
import * as np from "numlane";
import type { Floats, Integers } from "./data.js";

export { memory } from "numlane";

export async function start(threads: number): Promise<void> {
  if (threads > 1 && (await np.enableThreads(threads)) !== threads)
    throw new Error(`could not start ${threads} threads`);
}

export const toArray = ({ values, shape }: Floats | Integers) => np.array(values).reshape(shape);
