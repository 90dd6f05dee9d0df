import type { Library, ModelName } from "../libraries/library.js";
import { Runner } from "../page/runner.js";
import { type Counts, countCalls } from "./counts.js";
import { gpuRows } from "./rows.js";

export interface StepCounts {
  first: Counts;
  third: Counts;
}

/** One library's side of the GPU's rows. */
export class GpuRunner extends Runner {
  constructor(
    private readonly library: Library,
    private readonly smoke: boolean,
  ) {
    super(library, gpuRows(smoke));
  }

  /** The first step makes pipelines. The third stands for the rest, as the second is the first to use the first's state. */
  async count(model: ModelName): Promise<StepCounts> {
    const steps = this.library.models?.[model]?.(this.smoke);
    if (!steps) throw new Error(`It has no ${model}`);
    // Lets the work of setting up be submitted, so that it is not counted.
    await new Promise((resolve) => setTimeout(resolve));
    const first = await countCalls(steps);
    await steps();
    return { first, third: await countCalls(steps) };
  }
}
