// Picks the NumPy cases to run on the GPU. Each needs a pipeline or two, which SwiftShader is slow to compile.
import fc from "fast-check";
import { HELD } from "./devices.js";

const NARROWED_SUMS = { int64: "int32", uint64: "uint32" };
const SUMS = ["sum", "cumsum", "trace"];
const MOST_ELEMENTS = 20_000;
/** How many cases to take for each dtype of the first array. */
const QUOTAS = { float32: 2, float16: 1, int32: 1, uint32: 1, bool: 1 };
/** Each function gets one case of one of these. */
const RARER = ["int8", "uint8", "complex64", "bfloat16", "int16", "uint16"];
const ONLY_REAL = /^(power|(cum)?prod|a?(rg)?(max|min)|(arg)?sort)$/;

const arraysIn = (value) => [value].flat(Infinity).filter((item) => item?.kind === "array");
const inputsOf = ({ args, options }) => arraysIn([args, Object.values(options)]);
const sizeOf = ({ shape }) => shape.reduce((size, length) => size * length, 1);

/** The dtype that the GPU gives where NumPy gives `type`. */
export const typeOnGpu = (name, type) => (SUMS.includes(name) && NARROWED_SUMS[type]) || type;

function suitsGpu(name, record) {
  const { args, options, expected, promotion } = record;
  const [inputs, results] = [inputsOf(record), arraysIn(expected)];
  const isMask = (item) => item?.type === "bool" || typeof item === "boolean";
  const hasMask = name.startsWith("NdArray.") && args.slice(1).flat(Infinity).some(isMask);
  return (
    promotion === "all" &&
    !hasMask &&
    !(inputs[0]?.type === "complex64" && ONLY_REAL.test(name)) &&
    // NumPy wraps these, where the GPU reports the overflow.
    !(name.endsWith("prod") && options.dtype && RARER.includes(inputs[0]?.type)) &&
    !(name === "where" && args.length === 1) &&
    inputs.length > 0 &&
    results.length > 0 &&
    [...inputs.map(({ type }) => type), options.dtype ?? HELD[0]].every((type) => HELD.includes(type)) &&
    results.every(({ type }) => HELD.includes(typeOnGpu(name, type))) &&
    [...inputs, ...results].every((array) => sizeOf(array) <= MOST_ELEMENTS)
  );
}

/** A column against a row of the values at which functions go wrong, such as NaN, -0 and the least integer. */
function isTableOfEdges({ args: [left, right] }) {
  return left?.shape?.length > 0 && `${left.shape}` === `${right?.shape},1` && left.type === right.type;
}

/** Always the same few cases. The first for each dtype is the one likeliest to hold awkward values. */
export function sampleForGpu(name, records) {
  const suitable = records.filter((record) => suitsGpu(name, record));
  const rank = (record) => (isTableOfEdges(record) ? Number.MAX_VALUE : sizeOf(inputsOf(record)[0]));
  return Object.entries({ ...QUOTAS, [RARER[name.length % RARER.length]]: 1 }).flatMap(([dtype, quota]) => {
    const group = suitable.filter((record) => inputsOf(record)[0].type === dtype);
    if (group.length <= quota) return group;
    const [first, ...rest] = group.sort((a, b) => rank(b) - rank(a));
    const others = fc.subarray(rest, { minLength: quota - 1, maxLength: quota - 1 });
    return [first, ...fc.sample(others, { seed: name.length, numRuns: 1 })[0]];
  });
}
