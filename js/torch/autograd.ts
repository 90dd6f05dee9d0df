// `torch.autograd`.

import { caller } from "../api/caller.js";
import { takeOptions } from "../api/define.js";
import { backpropagate, passTo } from "../autodiff/backward.js";
import { type GraphOptions, requiredNode, seedOf, withGraph } from "../autodiff/leaves.js";
import { directionFor } from "../autodiff/recorded.js";
import { asArray } from "../core/convert.js";
import { live, NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { atPath } from "../core/trees.js";
import { expect, flag, isNothing, mapList } from "../core/values.js";
import { unwrap } from "./calls.js";
import { type Other, Tensor } from "./tensor.js";

export { CustomFunction as Function, type FunctionContext } from "./function.js";

/** What `autograd.grad` takes by name. */
export interface AutogradOptions extends GraphOptions {
  /** The gradient of each output. For an output that is one number, it may be `null` or left out. */
  gradOutputs?: Tensor | readonly (Other | null)[];
  /** Whether an input that no gradient reaches gives `null`, and not an error. */
  allowUnused?: boolean;
}

const within = caller("autograd.grad");

const listOf = (value: unknown): unknown[] => mapList(Array.isArray(value) ? value : [value], unwrap);

function arraysOf(tensors: unknown, name: string): NdArray[] {
  const arrays = listOf(tensors);
  const areTensors = arrays.length > 0 && arrays.every((array) => array instanceof NdArray);
  expect(areTensors, name, "a tensor or a list of them", tensors);
  return (arrays as NdArray[]).map(live);
}

function gradientsOf(outputs: NdArray[], inputs: NdArray[], options: AutogradOptions): (NdArray | undefined)[] {
  const { gradOutputs } = options;
  const given = isNothing(gradOutputs) ? outputs.map(() => null) : listOf(gradOutputs);
  expect(given.length === outputs.length, "gradOutputs", `a list of ${outputs.length}`, gradOutputs);
  const nodes = inputs.map((input, i) => atPath(`inputs[${i}]`, () => requiredNode(input)));
  const allowUnused = flag(options.allowUnused, "allowUnused");
  return withGraph(options, (isDone) => {
    const seeds = outputs.map((output, i) => {
      const fitted = (): NdArray => directionFor(output, asArray(given[i]));
      const gradient = isNothing(given[i]) ? undefined : atPath(`gradOutputs[${i}]`, fitted);
      return atPath(`outputs[${i}]`, () => seedOf(output, gradient));
    });
    const found = backpropagate(seeds, passTo(nodes, isDone));
    return nodes.map((node, i) => {
      const gradient = found.get(node);
      if (!gradient && !allowUnused)
        throw new TypeError(`no gradient reaches inputs[${i}]; pass allowUnused to get null for it`);
      return gradient && copy(gradient);
    });
  });
}

type Tensors = Tensor | readonly Tensor[];

/**
 * The gradient of the sum of `outputs` with respect to each of `inputs`, which need not be leaves. It leaves `grad`
 * alone.
 */
export function grad(outputs: Tensors, inputs: Tensors, options?: AutogradOptions & { allowUnused?: false }): Tensor[];
export function grad(outputs: Tensors, inputs: Tensors, options: AutogradOptions): (Tensor | null)[];
export function grad(outputs: Tensors, inputs: Tensors, options: AutogradOptions = {}): (Tensor | null)[] {
  const found = within(() => {
    const [extra, named] = takeOptions([options], ["gradOutputs", "retainGraph", "createGraph", "allowUnused"]);
    expect(extra.length === 0, "options", "an object, such as { gradOutputs }", options);
    return gradientsOf(arraysOf(outputs, "outputs"), arraysOf(inputs, "inputs"), named);
  });
  return found.map((gradient) => (gradient ? new Tensor(gradient) : null));
}
