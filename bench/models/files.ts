// The files that are made from a checkpoint, and kept beside it in the cache.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import * as np from "numlane";
import { download, readWeights, save } from "../../examples/models/hub.js";
import { ensureOnnx, root, run, say } from "../../scripts/toolchain/index.js";

export const checkpoint = (model: string) => download(model, "model.safetensors");

/** A path beside the checkpoint, which changes with the script that writes it. */
async function derivedPath(model: string, script: string, name: string): Promise<string> {
  const hash = createHash("sha256").update(readFileSync(join(root, script)));
  return join(dirname(await checkpoint(model)), `${hash.digest("hex").slice(0, 8)}-${name}`);
}

export async function writtenOnnx(model: string, network: "gpt2" | "resnet"): Promise<string> {
  const script = "bench/models/write_onnx.py";
  const path = await derivedPath(model, script, "model.onnx");
  if (existsSync(path)) return path;
  const [python, partial] = [await ensureOnnx(), `${path}.${process.pid}.partial`];
  say(`Writing ${path}`);
  run(python, [script, network, await checkpoint(model), partial]);
  renameSync(partial, path);
  return path;
}

export type Narrow = "float16" | "bfloat16" | "int8";

function narrowed(key: string, array: np.NdArray, dtype: Narrow): [string, np.NdArray][] {
  if (array.ndim === 1) return [[key, array]];
  // The checkpoint also holds causal masks, of zeros and ones, which need no scales.
  if (dtype !== "int8" || !key.endsWith(".weight")) return [[key, array.astype(dtype)]];
  // One scale for each output: a row of an embedding, or a column of any other matrix.
  const axis = /\bw[tp]e\./.test(key) ? 1 : 0;
  const scales = np.abs(array).max(axis).div(127);
  return [
    [key, np.round(array.div(scales.expandDims(axis))).astype(dtype)],
    [key.replace(/weight$/, "scales"), scales],
  ];
}

/** A GPT-2 checkpoint with narrow matrices. Converting them in the page would count toward its heap. */
export async function narrowCheckpoint(model: string, dtype: Narrow): Promise<string> {
  const path = await derivedPath(model, "bench/models/files.ts", `${dtype}.safetensors`);
  if (existsSync(path)) return path;
  say(`Writing ${path}`);
  const entries = Object.entries(await readWeights(model)).flatMap(([key, array]) => narrowed(key, array, dtype));
  await save(path, np.saveSafetensors(Object.fromEntries(entries)));
  return path;
}
