// The size of each model: in full, or with `smoke` one that a software adapter can manage.
import type { Models, Steps } from "../../libraries/library.js";
import { DISTILGPT2 } from "../../models/inference/inputs.js";
import { CNN, type CnnSize, GPT } from "../../models/training/problems.js";
import type { GptSize } from "../../models/weights.js";

const TINY_GPT: GptSize = { batch: 2, tokens: 16, vocabulary: 64, n_embd: 16, n_head: 2, n_layer: 1 };

export const generatorSize = (smoke: boolean): GptSize =>
  smoke ? { ...TINY_GPT, batch: 1, n_layer: 2 } : { ...DISTILGPT2, batch: 1, tokens: 128, vocabulary: 50257 };

export const resnetSize = (smoke: boolean) =>
  smoke ? { side: 32, width: 4, classes: 10 } : { side: 224, width: 64, classes: 1000 };

interface Trainers {
  trainCnn(size: CnnSize): Steps;
  trainGpt(size: GptSize): Steps;
}

/** Gives a library's training steps their sizes. */
export const trainingModels = ({ trainCnn, trainGpt }: Trainers): Models => ({
  trainCnn: (smoke) => trainCnn(smoke ? { ...CNN, batch: 2, side: 8 } : CNN),
  trainGpt: (smoke) => trainGpt(smoke ? TINY_GPT : GPT),
});
