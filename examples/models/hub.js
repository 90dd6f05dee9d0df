// Finds the files of a model, in a folder or on the Hugging Face hub. `HF_ENDPOINT` names a mirror of the hub.
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as np from "numlane";
import { cachePath } from "../../scripts/toolchain/paths.js";

export const MODELS = cachePath("models");

/**
 * The path of a file from the hub, which is downloaded only once.
 * @param {string} model Such as "distilbert/distilgpt2".
 * @param {string} file
 */
export async function download(model, file) {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(model))
    throw new Error(`"${model}" is neither a folder nor an owner/name on the hub`);
  const path = join(MODELS, model, file);
  if (existsSync(path)) return path;

  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const url = `${hub}/${model}/resolve/main/${file}`;
  console.error(`Downloading ${url}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status} ${response.statusText}`);
  await save(path, new Uint8Array(await response.arrayBuffer()));
  return path;
}

/**
 * Writes under another name first, so that an interrupted write is not taken for a whole file.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export async function save(path, bytes) {
  const partial = `${path}.${process.pid}.partial`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(partial, bytes);
  await rename(partial, path);
}

/**
 * @param {string} model A folder, or a name on the hub.
 * @param {string} file
 */
const read = async (model, file) => readFile(existsSync(model) ? join(model, file) : await download(model, file));

/**
 * @param {string} model
 * @param {string} file
 */
export const readJson = async (model, file) => JSON.parse(String(await read(model, file)));

/** @param {string} model */
export const readWeights = async (model) => np.loadSafetensors(await read(model, "model.safetensors"));
