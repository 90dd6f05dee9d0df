// The models in numlane, on either device. Each step frees what it makes, as the peers' steps do.
import * as np from "numlane";
import { type Cache, Gpt2 } from "../../../examples/models/gpt2.js";
import { resnet } from "../../../examples/models/resnet.js";
import type { Models, Steps } from "../../libraries/library.js";
import { type Floats, floats, type Integers, integers } from "../../models/data.js";
import { toArray } from "../../models/numlane.js";
import { cnnTraining, gptTraining, type Training } from "../../models/training/numlane.js";
import { mapValues } from "../../models/training/problems.js";
import { gptWeights, resnetWeights } from "../../models/weights.js";
import { generatorSize, resnetSize, trainingModels } from "./sizes.js";

type Place = (data: Floats | Integers) => np.NdArray;

const arraysOf = (records: Record<string, np.NdArray>[]) => records.flatMap((record) => Object.values(record));

function free(arrays: np.NdArray[]): void {
  for (const array of arrays) array.dispose();
}

/** Reads an array back, and frees it. */
async function download(array: np.NdArray): Promise<Float32Array> {
  const copy = await array.cpu();
  const values = Float32Array.from(copy.toTypedArray() as Float32Array);
  free([array, copy]);
  return values;
}

/** Computes `count` results, and downloads the last. */
function lastOf(count: number, step: () => np.NdArray): Promise<Float32Array> {
  for (let i = 1; i < count; i++) step().compute().dispose();
  return download(step());
}

function train({ initial: state, step }: Training): Steps {
  let steps = 0;
  return (count = 1) =>
    lastOf(count, () => {
      const [loss, next] = np.scope(() => step(state, ++steps));
      free(arraysOf(state));
      state = next;
      // Or the update would be timed and counted with the next step. It computes the optimizer's state on its way.
      for (const weight of Object.values(state[0])) weight.compute();
      return loss;
    });
}

/** A step is one token, which is chosen and fed back without leaving the device. A full text starts again. */
function generateText(smoke: boolean, place: Place): Steps {
  const size = generatorSize(smoke);
  // With smaller weights a token's own embedding outweighs the layers, and the text is that token again and again.
  const model = new Gpt2(mapValues(gptWeights(size, 3 / Math.sqrt(size.n_embd)), place), size);
  const advance = (ids: np.NdArray, past?: Cache) => {
    const { hidden, cache } = model.forward(ids, past);
    return { token: model.logits(hidden.get("-1:")).argmax(-1).compute(), cache };
  };
  const prompt = np.scope(() => advance(place(integers([size.tokens / 4], 1, size.vocabulary))));
  let text = prompt;

  function nextToken(): np.NdArray {
    const last = text;
    const { token, cache } = last.cache[0].keys.shape.at(-2) === size.tokens ? prompt : last;
    text = np.scope(() => advance(token, cache));
    if (last !== prompt) free([last.token, ...arraysOf(last.cache)]);
    return text.token.reshape([1]);
  }

  return (count = 1) => {
    const tokens = Array.from({ length: count }, nextToken);
    const joined = np.concatenate(tokens);
    free(tokens);
    return download(joined);
  };
}

/** A step is one image, with its upload. */
function classifyImage(smoke: boolean, place: Place): Steps {
  const { side, width, classes } = resnetSize(smoke);
  const weights = mapValues(resnetWeights(width, classes), place);
  const image = floats([1, 3, side, side], 2, 2);
  return (count = 1) => lastOf(count, () => np.scope(() => resnet(weights, place(image))));
}

export function modelsOn(device: "cpu" | "gpu"): Models {
  const place: Place = device === "cpu" ? toArray : (data) => np.scope(() => toArray(data).gpu());
  return {
    ...trainingModels({
      trainCnn: (size) => train(cnnTraining(size, place)),
      trainGpt: (size) => train(gptTraining(size, place)),
    }),
    generateText: (smoke) => generateText(smoke, place),
    classifyImage: (smoke) => classifyImage(smoke, place),
  };
}
