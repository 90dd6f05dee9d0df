import { difference } from "../driver/agreement.js";
import { floatValues, type Job, type Library, type ModelName, type Steps } from "../libraries/library.js";
import { digest } from "../page/digest.js";
import type { Row } from "../rows/row.js";
import { CALLS_PER_WAIT } from "./queue.js";

/** The model of each row. */
export const MODELS: Record<string, ModelName> = {
  "CNN training step": "trainCnn",
  "GPT training step": "trainGpt",
  "distilgpt2 token": "generateText",
  "ResNet-18": "classifyImage",
};

/** Rounding can tip a ReLU or a max pool the other way, and later steps magnify that. */
const TOLERANCE = 5e-4;

/** The first result, and a later one, which depends on the gradients and updates or on the cache. */
const sample = async (steps: Steps) => [await steps(1), await steps(4)];

const digestsOf = (results: Float32Array[]) => results.map((values) => digest(floatValues(values)));

function jobOf(row: Row, model: ModelName, library: Library, smoke: boolean): Job | undefined {
  const steps = library.models?.[model]?.(smoke);
  if (!steps) return undefined;
  return {
    run: () => steps(CALLS_PER_WAIT),
    async evaluate() {
      const results = await sample(steps);
      // Not every model has a peer to agree with.
      const reference = library.referenceModels?.[model]?.(smoke);
      const problem = reference && difference(row, digestsOf(await sample(reference)), digestsOf(results));
      if (problem) throw new Error(`it disagrees with its own wasm: ${problem}`);
      return results;
    },
  };
}

export function modelRows(smoke: boolean): Row[] {
  return Object.entries(MODELS).map(([name, model]) => {
    const job = (library: Library) => jobOf(row, model, library, smoke);
    const row: Row = { name, group: "models", args: [], tolerance: TOLERANCE, job };
    return row;
  });
}
