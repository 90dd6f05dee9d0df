import * as ort from "onnxruntime-web/wasm";
import type { Floats } from "../data.js";
import { fetchBytes, type Run } from "../job.js";
import { DISTILGPT2, image, sentence, spectrogram, TEXT } from "./inputs.js";

export async function start(threads: number): Promise<void> {
  ort.env.wasm.wasmPaths = `${location.origin}/node_modules/onnxruntime-web/dist/`;
  ort.env.wasm.numThreads = threads;
}

async function load(url: string): Promise<ort.InferenceSession> {
  const threads = ort.env.wasm.numThreads;
  const options: ort.InferenceSession.SessionOptions = { executionProviders: ["wasm"], graphOptimizationLevel: "all" };
  const session = await ort.InferenceSession.create(await fetchBytes(url), options);
  if (ort.env.wasm.numThreads !== threads) throw new Error(`could not start ${threads} threads`);
  return session;
}

const floatTensor = ({ values, shape }: Floats) => new ort.Tensor(values, shape);
const idTensor = (ids: Int32Array) => new ort.Tensor(BigInt64Array.from(ids, BigInt), [1, ids.length]);

async function running(url: string, feeds: Record<string, ort.Tensor>, output: string): Promise<Run> {
  const session = await load(url);
  return async () => (await session.run(feeds, [output]))[output].data as Float32Array;
}

export function embedText(url: string, tokens: number): Promise<Run> {
  const feeds = {
    input_ids: idTensor(sentence(tokens).values),
    attention_mask: idTensor(new Int32Array(tokens).fill(1)),
    token_type_ids: idTensor(new Int32Array(tokens)),
  };
  return running(url, feeds, "last_hidden_state");
}

export const classifyImage = (url: string) => running(url, { images: floatTensor(image()) }, "logits");
export const encodeSpeech = (url: string) =>
  running(url, { input_features: floatTensor(spectrogram()) }, "last_hidden_state");

export async function nextToken(url: string): Promise<Run> {
  const session = await load(url);
  const { n_layer, n_head, n_embd } = DISTILGPT2;
  const positions = TEXT.map((_, i) => i);
  const step = (from: number, to: number, past: (layer: number) => ort.Tensor) =>
    session.run({
      ids: idTensor(TEXT.slice(from, to)),
      positions: idTensor(positions.slice(from, to)),
      ...Object.fromEntries(Array.from({ length: n_layer }, (_, layer) => [`past.${layer}`, past(layer)])),
    });
  const prompt = await step(0, -1, () => new ort.Tensor(new Float32Array(), [2, 1, n_head, 0, n_embd / n_head]));
  return async () => (await step(-1, TEXT.length, (layer) => prompt[`present.${layer}`])).logits.data as Float32Array;
}
