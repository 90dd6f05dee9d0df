import { floats, integers } from "../data.js";

export const sentence = (tokens: number) => integers([1, tokens], 1, 30522);
export const image = () => floats([1, 3, 224, 224], 2, 2);
/** Thirty seconds of log-mel spectrogram. */
export const spectrogram = () => floats([1, 80, 3000], 3);

export const DISTILGPT2 = { n_layer: 6, n_head: 12, n_embd: 768 };

/** Real text, since narrow weights are judged by how far they move the logits. The last token is the one timed. */
export const TEXT = Int32Array.of(
  464,
  26450,
  1364,
  262,
  39720,
  281,
  1711,
  2739,
  11,
  290,
  416,
  262,
  640,
  340,
  4251,
  262,
  7022,
  262,
  6290,
  550,
  5025,
  13,
  775,
  5281,
  674,
  11668,
  510,
  262,
  12788,
  11,
  1043,
  262,
  1994,
  739,
  257,
  7815,
  11,
  290,
  4721,
  262,
);
