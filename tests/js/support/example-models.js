// The tiny checkpoints that tests/oracle/pytorch/examples.py wrote, with PyTorch's results.
import * as np from "numlane";
import { readTestFile } from "./platform.js";

const text = new TextDecoder().decode(await readTestFile("oracle/pytorch/generated/examples.json"));
const revive = (_, value) => (value?.shape ? np.array(value.values, "float32").reshape(value.shape) : value);

export const [tinyGpt2, tinyResnet] = JSON.parse(text, revive);
