// Runs a function of crates/special over arrays that broadcast, and makes public functions of those.

import { define } from "../api/define.js";
import { ELEMENTWISE, type ElementwiseOptions, OPTIONS, withOptions } from "../api/ufunc.js";
import type { Rule } from "../autodiff/rule.js";
import { areOrdinary } from "../core/bind.js";
import { asOperand } from "../core/convert.js";
import { dtypeName, FLOAT32, inexactType, isComplex, strong, type Type, workingType } from "../core/dtype.js";
import { overSamples } from "../core/interceptor.js";
import { bindKernel } from "../core/kernel-call.js";
import { broadcastLayouts, SCALAR } from "../core/layout.js";
import type { ArrayLike, NdArray, Operand } from "../core/ndarray.js";
import { argumentCode, boxed, commonType } from "../core/signature.js";
import { contiguous, convert } from "../core/step.js";
import { withRule } from "../core/tape.js";
import { broadcast } from "../core/views.js";
import { text } from "../generated/special-bytes.js";
import { multiply } from "../ops/elementwise/arithmetic.js";
import { SideModule } from "../runtime/side-module.js";

type Exports = Record<string, (...args: number[]) => number>;

const kernels = new SideModule<Exports>(text);

/** The rough cost of one element, in additions, for each argument of the function. */
const COST_PER_ARGUMENT = 40;

/** A derivative. It takes the function's arguments, and then its value. */
export type Slope = (...values: NdArray[]) => Operand;

/** A function's parameters in order, each with its partial derivative, or `null` if it has none. */
export type Slopes = Record<string, Slope | null>;

export type Kernel = (...operands: Operand[]) => NdArray;

/** The dtype that a function of these operands gives. */
function resultType(operands: readonly Operand[]): Type {
  const type = inexactType(commonType(operands.map(argumentCode)));
  if (isComplex(type)) throw new TypeError(`${dtypeName(type)} is not supported; convert it with astype`);
  return type;
}

function map(name: string, exported: string, arrays: readonly NdArray[], type: Type): NdArray {
  const layout = arrays.reduce((all, array) => broadcastLayouts(all, array.layout), SCALAR);
  const isRepeated = (array: NdArray): boolean => array.layout.size === 1;
  const inputs = arrays.map((array) =>
    contiguous(isRepeated(array) || array.layout.size === layout.size ? array : broadcast(array, layout.shape), type),
  );
  const steps = inputs.map((input) => (isRepeated(input) ? 0 : 1));
  const isSingle = Number(strong(type) === FLOAT32);
  // The kernel always takes three arguments, so the first is repeated for any that the function lacks.
  const b = steps.length > 1 ? 1 : 0;
  const c = steps.length > 2 ? 2 : 0;
  return bindKernel(name, inputs, [layout, type], COST_PER_ARGUMENT * inputs.length, (...at) =>
    kernels.run((wasm) =>
      wasm[exported](isSingle, at[steps.length], layout.size, at[0], steps[0], at[b], steps[b], at[c], steps[c]),
    ),
  );
}

/** The function that crates/special/src/lib.rs lists as `name`, with its gradients. */
export function kernel(name: string, slopes: Slopes): Kernel {
  const exported = `map_${name}`;
  const rule: Rule = (g, { position, values }) => {
    const [parameter, slope] = Object.entries(slopes)[position];
    if (!slope) throw new TypeError(`${name} has no gradient by ${parameter}; use stopGradient on that argument`);
    // Derivatives are computed in the result's dtype, whatever the arguments' dtypes were.
    const { type } = values[values.length - 1] as NdArray;
    return multiply(g, slope(...values.map((value) => convert(value as NdArray, type))));
  };
  return (...operands) => {
    const type = resultType(operands);
    const arrays = operands.map(boxed);
    const run = (all: NdArray[]): NdArray[] => [convert(map(name, exported, all, workingType(type)), type)];
    if (areOrdinary(arrays)) return run(arrays)[0];
    return withRule(rule, arrays, () => overSamples(arrays, run)[0]);
  };
}

/** A public function whose arrays are named as in `Arrays`. */
export type Elementwise<Arrays extends ArrayLike[]> = (...args: [...Arrays, options?: ElementwiseOptions]) => NdArray;

/** A public function with the options of every elementwise one. */
export function special<Arrays extends ArrayLike[] = [x: ArrayLike]>(
  name: string,
  slopes: Slopes,
): Elementwise<Arrays> {
  const [parameters, body] = [Object.keys(slopes), kernel(name, slopes)];
  const call = (...args: unknown[]): NdArray => {
    if (args.length === parameters.length) return body(...args.map(asOperand));
    const [dtype, out, where, casting] = args.slice(parameters.length);
    return withOptions(body, args.slice(0, parameters.length), dtype, out, where, casting);
  };
  return define(name, [...parameters, ...OPTIONS], call, ELEMENTWISE) as unknown as Elementwise<Arrays>;
}
