// The other end of tests/oracle/pytorch/networks.py.
import assert from "node:assert/strict";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose } from "../arrays.js";

/** PyTorch has some constants in `float32` whatever the dtype, such as the slope of `hardsigmoid`. */
const TOLERANCES = { float64: 1e-8, float32: 5e-5 };

const isEncoded = (value) => Array.isArray(value?.values);
const arrayOf = ({ values, shape }) => np.array(values, "float64").reshape(shape);
export const dtypeIn = (float, dtype) => (dtype === "float64" ? float : dtype);

/** Makes a tensor of each that is encoded within `value`, with `float` in place of `float64`. */
export function decode(value, float = "float64") {
  if (isEncoded(value)) return torch.fromNumpy(arrayOf(value).astype(dtypeIn(float, value.dtype)));
  if (Array.isArray(value)) return value.map((item) => decode(item, float));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item, float)]));
}

export function tensorsIn(value) {
  if (value instanceof torch.Tensor) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(tensorsIn) : [];
}

export function lossOf(results) {
  const weighted = (y, k) => y.mul(torch.fromNumpy(np.arange(y.numel()).add(k).cos().reshape(y.shape).astype(y.dtype)));
  return tensorsIn(results)
    .map((y, k) => weighted(y, k).sum())
    .reduce((total, term) => total.add(term));
}

/** Checks the structure of `actual`, and the dtype, shape and values of each tensor in it. */
export function assertMatches(actual, expected, float, label) {
  if (isEncoded(expected)) {
    assert.ok(actual instanceof torch.Tensor, `${label} is ${actual}`);
    assert.ok(actual.dtype === dtypeIn(float, expected.dtype), `${label} is ${actual.dtype}`);
    assertClose(actual.detach().numpy(), arrayOf(expected), TOLERANCES[float], `${label} in ${float}`);
  } else if (expected === null) {
    assert.ok(actual === null || actual === undefined, `${label} is ${actual}`);
  } else {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), `${label} has other keys`);
    for (const key of Object.keys(expected)) assertMatches(actual[key], expected[key], float, `${label}.${key}`);
  }
}
