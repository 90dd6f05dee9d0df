// torch's functions, the methods of the same names and their in-place twins, against PyTorch's own results.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, Refusal } from "./support/arrays.js";
import { testEach } from "./support/oracle/pytorch.js";

const FAMILIES = ["creation", "elementwise", "indexing", "products", "reductions", "shapes"];
const TOLERANCES = { float16: 2e-3, bfloat16: 2e-2, float32: 3e-6, float64: 1e-13 };
const names = (text) => text.split(/\s+/);

/** Their results are not tensors, or have shapes that depend on values. */
const READ_VALUES = names("allclose equal nonzero maskedSelect unique bincount");
/** PyTorch has these in place too, but a tensor here keeps its shape. */
const WITHOUT_TWINS = names("t transpose squeeze unsqueeze set");

const arrayOf = ({ values, shape }) => np.array(values, "float64").reshape(shape);

/** `value` with `change` applied to the tensors in it, which are encoded or real. */
function mapTensors(value, change) {
  if (value?.shape) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTensors(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTensors(item, change)]));
}

const decoded = (args) => mapTensors(args, (each) => torch.fromNumpy(arrayOf(each).astype(each.dtype)));

function tensorsIn(value) {
  const found = [];
  mapTensors(value, (tensor) => found.push(tensor));
  return found;
}

function assertMatches(actual, expected, label, leastTolerance = 0) {
  if (Array.isArray(expected)) {
    assert.equal(actual.length, expected.length, `${label} has ${actual.length} items`);
    for (const [i, item] of expected.entries()) assertMatches(actual[i], item, `${label}[${i}]`, leastTolerance);
  } else if (expected.shape) {
    assert.ok(actual instanceof torch.Tensor, `${label} is not a tensor`);
    assert.ok(actual.dtype === expected.dtype, `${label} is ${actual.dtype}, not ${expected.dtype}`);
    const tolerance = Math.max(TOLERANCES[expected.dtype] ?? 0, leastTolerance);
    assertClose(actual.detach().numpy(), arrayOf(expected), tolerance, label);
  } else {
    assert.equal(actual, expected);
  }
}

/** The ways in which PyTorch can make the call. */
function formsOf({ name, isFunction, isMethod }) {
  const method = (first, ...rest) =>
    name === "where" ? rest[0].where(first, rest[1]) : torch.Tensor.prototype[name].call(first, ...rest);
  return [isFunction && torch[name].bind(), isMethod && method].filter(Boolean);
}

/** The error names the function that was called, and speaks of dims and tensors. */
function assertRefuses(call, name) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof Refusal, error);
    assert.match(error.message, new RegExp(`^${name}: `));
    assert.doesNotMatch(error.message, /\b(axis|axes|keepdims|astype|array)\b/);
    return true;
  });
}

function checkGradients(call, { args, gradients }) {
  const given = decoded(args);
  const leaves = tensorsIn(given).filter(({ dtype }) => dtype === "float32");
  for (const leaf of leaves) leaf.requiresGrad_();
  const results = tensorsIn(call(...given)).filter((result) => result.requiresGrad);
  const weighted = (result) => result.flatten().mul(torch.arange(result.numel()).add(1)).sum();
  if (results.length > 0)
    results
      .map(weighted)
      .reduce((a, b) => a.add(b))
      .backward();
  const found = leaves.map((leaf) => leaf.grad ?? torch.zerosLike(leaf));
  const tolerance = Math.max(4e-5, ...results.map(({ dtype }) => 4 * TOLERANCES[dtype]));
  assertMatches(found, gradients, "the gradient", tolerance);
}

function checkTwin({ name, args, twin }, tolerance) {
  const given = decoded(args);
  const call = (receiver, ...rest) => receiver[`${name}_`](...rest);
  if (twin === "throws") return assertRefuses(() => call(...given), `${name}_`);
  assert.equal(call(...given), given[0]);
  assertMatches(given[0], twin, "the receiver", tolerance);
  if (twin.dtype === "float32") checkTransformed(call, { args, result: twin }, tolerance);
}

/** Under `compile`, and under `vmap` with two equal samples of each tensor. Copies are passed, to be written to. */
function checkTransformed(call, { args, result }, tolerance) {
  const tensors = () => tensorsIn(decoded(args));
  const ofTensors = (...given) => call(...mapTensors(args, () => given.shift().clone()));
  const compiled = np.compile(ofTensors);
  for (let i = 0; i < 2; i++) assertMatches(compiled(...tensors()), result, "the compiled result", tolerance);
  const mapped = np.vmap(ofTensors)(...tensors().map((tensor) => torch.stack([tensor, tensor])));
  assertMatches(
    mapTensors(mapped, (tensor) => tensor.select(0, 1)),
    result,
    "the mapped result",
    tolerance,
  );
}

function isTransformable({ name, args, result }) {
  const tensors = tensorsIn(args);
  const isShapedByValues =
    READ_VALUES.includes(name) ||
    (name === "where" && args.length === 1) ||
    (name === "repeatInterleave" && tensors.length > 1);
  const givesTensors = tensorsIn(result).length > 0;
  return !isShapedByValues && givesTensors && tensors.some(({ dtype }) => dtype === "float32");
}

const checked = new Set();

function check(each) {
  const { name, args, throws, result, shares, gradients, twin } = each;
  // `where` is a method of its second argument.
  const forms = formsOf({ ...each, isMethod: each.isMethod && (name !== "where" || args[1]?.shape) });
  // A result is no more exact than the narrowest float that it came from.
  const tolerance = Math.max(
    0,
    ...tensorsIn(args).map(({ dtype }) => (result?.dtype in TOLERANCES && TOLERANCES[dtype]) || 0),
  );
  for (const call of forms) {
    const given = decoded(args);
    if (throws) {
      assertRefuses(() => call(...given), name);
      continue;
    }
    const actual = call(...given);
    assertMatches(actual, result, "the result", tolerance);
    if (shares !== null)
      assert.equal(
        np.sharesMemory(tensorsIn(actual)[0].numpy(), given[0].numpy()),
        shares,
        shares ? "is a copy" : "is a view",
      );
  }
  checked.add(name);
  if (throws) return;
  if (gradients) checkGradients(forms[0], each);
  if (twin && !WITHOUT_TWINS.includes(name)) {
    checkTwin(each, tolerance);
    checked.add(`${name}_`);
  }
  if (isTransformable(each)) checkTransformed(forms[0], each, tolerance);
}

for (const family of FAMILIES) await testEach(family, (name) => `torch's ${name} does what PyTorch's does`, check);

/** What torch.test.js, torch-oracle.test.js, torch-autograd.test.js and torch-random.test.js cover. */
const TESTED_ELSEWHERE =
  names(`Tensor compile fromNumpy isTensor finfo iinfo noGrad inferenceMode enableGrad isGradEnabled
  constructor requiresGrad_ backward detach item tolist numpy dim size contiguous get to long int float double bool cuda
  cpu dispose toString manualSeed globalGenerator rand randn randint randperm normal randLike randnLike randintLike
  bernoulli multinomial uniform_ normal_ exponential_ bernoulli_`);

test("every function and method has cases from PyTorch, or is tested elsewhere", () => {
  const methods = Object.entries(Object.getOwnPropertyDescriptors(torch.Tensor.prototype));
  const all = [...Object.entries(torch), ...methods.map(([name, { value }]) => [name, value])];
  const isMissing = ([name, value]) =>
    typeof value === "function" && !checked.has(name) && !TESTED_ELSEWHERE.includes(name);
  assert.deepEqual(
    all.filter(isMissing).map(([name]) => name),
    [],
  );
});
