// Eager code that frees nothing. A run goes from typed arrays to a typed array, as onnxruntime-web's does.
import * as np from "numlane";
import { Gpt2 } from "../../../examples/models/gpt2.js";
import type { Weights } from "../../../examples/models/layers.js";
import { miniLm } from "../../../examples/models/minilm.js";
import { resnet } from "../../../examples/models/resnet.js";
import type { Floats, Integers } from "../data.js";
import { fetchBytes, type Run } from "../job.js";
import { toArray } from "../numlane.js";
import { DISTILGPT2, image, sentence, spectrogram, TEXT } from "./inputs.js";
import { whisperEncoder } from "./whisper.js";

export { memory, start } from "../numlane.js";

const load = async (url: string) => np.loadSafetensors(await fetchBytes(url));

type Network = (weights: Weights, input: np.NdArray) => np.NdArray;

async function running(network: Network, url: string, input: Floats | Integers): Promise<Run> {
  const weights = await load(url);
  return () => network(weights, toArray(input)).toTypedArray() as Float32Array;
}

export const embedText = (url: string, tokens: number) => running(miniLm, url, sentence(tokens));
export const classifyImage = (url: string) => running(resnet, url, image());
export const encodeSpeech = (url: string) => running(whisperEncoder, url, spectrogram());

export async function nextToken(url: string): Promise<Run> {
  const model = new Gpt2(await load(url), DISTILGPT2);
  const step = (ids: Int32Array, past?: Parameters<Gpt2["forward"]>[1]) => {
    const { hidden, cache } = model.forward(np.array(ids), past);
    return { logits: model.logits(hidden.get(-1)).toTypedArray() as Float32Array, cache };
  };
  const { cache } = step(TEXT.slice(0, -1));
  return () => step(TEXT.slice(-1), cache).logits;
}
