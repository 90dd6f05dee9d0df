import { Tokenizer } from "@huggingface/tokenizers";
import { expose } from "comlink";
import * as np from "numlane";
import type { Weights } from "../../examples/models/layers.js";
import { sentenceVector } from "../../examples/models/minilm.js";
import { clearCache, isCached, type OnProgress, readFile } from "./hub.js";

export interface Ranking {
  /** Closest first. A score is the cosine of the angle between two vectors. */
  matches: { sentence: string; score: number }[];
  /** How many sentences went through the model, since the others' vectors were known. */
  computed: number;
  milliseconds: number;
}

const [TOKENIZER, WEIGHTS] = ["tokenizer.json", "model.safetensors"];
/** The sentence-transformers library cuts this model's input to the same length. */
const MOST_TOKENS = 256;
const MOST_MATCHES = 8;

let model: { tokenizer: Tokenizer; weights: Weights } | undefined;
/** The vectors of the last search's sentences. */
let known = new Map<string, np.NdArray>();

async function load(isAsked: boolean, onProgress: OnProgress): Promise<void> {
  const parseTokenizer = (bytes: ArrayBuffer): Tokenizer =>
    new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
  const tokenizer = await readFile(TOKENIZER, parseTokenizer, { isAsked });
  model = { tokenizer, weights: await readFile(WEIGHTS, np.loadSafetensors, { isAsked, onProgress }) };
}

function vectorOf(sentence: string): np.NdArray {
  if (!model) throw new Error("The model has not been loaded.");
  const { tokenizer, weights } = model;
  const { ids } = tokenizer.encode(sentence);
  // A long text loses its end, but not the last token, which marks the end.
  const kept = ids.length > MOST_TOKENS ? [...ids.slice(0, MOST_TOKENS - 1), ...ids.slice(-1)] : ids;
  return np.scope(() => sentenceVector(weights, kept));
}

/** `sentences` must differ from each other, and there must be one at least. */
function search(query: string, sentences: string[]): Ranking {
  const start = performance.now();
  const computed = sentences.filter((sentence) => !known.has(sentence)).length + 1;
  known = new Map(sentences.map((sentence) => [sentence, known.get(sentence) ?? vectorOf(sentence)]));
  const scores = np.scope(
    () =>
      np
        .stack([...known.values()])
        .matmul(vectorOf(query))
        .toArray() as number[],
  );
  const matches = sentences.map((sentence, i) => ({ sentence, score: scores[i] ?? 0 }));
  matches.sort((a, b) => b.score - a.score);
  return { matches: matches.slice(0, MOST_MATCHES), computed, milliseconds: performance.now() - start };
}

const api = {
  load,
  search,
  clearCache,
  isCached: async (): Promise<boolean> => (await isCached(TOKENIZER)) && isCached(WEIGHTS),
};
export type Searcher = typeof api;

expose(api);
