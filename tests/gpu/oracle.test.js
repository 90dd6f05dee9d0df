// A sample of the cases that wasm is held to, on the GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { Refusal } from "../js/support/arrays.js";
import { EXPORTS } from "../js/support/exports.js";
import { LAYOUTS } from "../js/support/layouts.js";
import { describeCall } from "../js/support/oracle/check.js";
import { mismatch } from "../js/support/oracle/compare.js";
import { instantiate, withNamed } from "../js/support/oracle/forms.js";
import { casesOf, StoredArray } from "../js/support/oracle/generated.js";
import { METHODS } from "../js/support/oracle/methods.js";
import { CORE_SIGNATURES } from "../js/support/signatures.js";
import { requireGpu } from "./support/devices.js";
import { sampleForGpu, typeOnGpu } from "./support/sample.js";

await requireGpu();

const LEFT_OUT = [
  // No kernel.
  "nonzero compress NdArray.toString",
  // Their cases read bytes. arrays.test.js has byteswap.
  "NdArray.tobytes NdArray.byteswap",
  // No array goes in, or none that depends on its values comes out.
  "empty emptyLike zeros ones identity eye tri arange diagIndices ix",
  "shape ndim size isscalar resultType allclose arrayEqual",
  // layers.test.js has these.
  "nn.conv1d nn.conv2d nn.convTranspose1d nn.convTranspose2d nn.maxPool2d nn.avgPool2d nn.adaptiveAvgPool2d",
  "nn.scaledDotProductAttention nn.layerNorm nn.rmsNorm",
  // No cases in the GPU's dtypes.
  "broadcastArrays full linspace vander",
  "image.randomBrightness image.statelessRandomBrightness",
].flatMap((line) => line.split(" "));

/** Beyond the core: the functions that have a shader of their own, and one that is composed. */
const BEYOND_CORE = "arctan2 hypot logaddexp copysign heaviside fmax signbit einsum".split(" ");

const SPECIAL = "erf erfc ndtr logNdtr besselI0 besselI1".split(" ").map((name) => `special.${name}`);

const FUNCTIONS = [
  ...[...CORE_SIGNATURES.keys(), ...BEYOND_CORE, "special.ndtr", "special.logNdtr"].map((name) => [
    name,
    EXPORTS.get(name),
  ]),
  ...Object.entries(METHODS).map(([method, fn]) => [`NdArray.${method}`, fn]),
].filter(([name]) => !LEFT_OUT.includes(name) && (!name.startsWith("special.") || SPECIAL.includes(name)));

const SMALLEST_NORMAL = 2 ** -126;

// WGSL may round division and roots less exactly than IEEE 754, ignore the sign of zero, and flush subnormal numbers.
const forGpu = ({ ulp, floor }) => ({
  ulp: ulp + 8,
  floor: Math.max(floor, 2 ** 23 * SMALLEST_NORMAL),
  signedZero: false,
});

/** Takes on trust the elements that come from a subnormal input, which the GPU may have read as zero. */
function forgiveSubnormals({ args, expected }, actual) {
  const got = actual.toTypedArray();
  for (const { dtype, elements } of args.filter((arg) => arg?.elements?.length === got.length)) {
    if (dtype !== "float32") continue;
    for (const [i, x] of elements.entries())
      if (x !== 0 && Math.abs(x) < SMALLEST_NORMAL) expected.elements[i] = got[i];
  }
}

/** Makes a sum's expected values 32 bits wide, and tells whether they fit. */
function narrow(name, expected) {
  const type = typeOnGpu(name, expected.type);
  if (type === expected.type) return true;
  const wide = expected.elements;
  const elements = (type === "int32" ? Int32Array : Uint32Array).from(wide, Number);
  Object.assign(expected, { type, dtype: type, elements });
  return wide.every((value, i) => value === BigInt(elements[i]));
}

async function fetched(result) {
  if (Array.isArray(result)) return Promise.all(result.map(fetched));
  assert.equal(result.device, "gpu");
  return result.cpu();
}

const STRIDINGS = [LAYOUTS.contiguous, LAYOUTS.transposed, LAYOUTS.reversed];

/** Only the first array is moved, so the others have to be uploaded on the way. */
async function problemOf(name, fn, testCase, layout) {
  const { args, named, inputs } = instantiate(testCase, () => LAYOUTS.contiguous);
  const [{ array: first }] = inputs;
  const move = (value) => (Array.isArray(value) ? value.map(move) : value === first ? layout(first.gpu()) : value);
  const { expected } = testCase;
  const fits = !(expected instanceof StoredArray) || narrow(name, expected);
  let actual;
  try {
    actual = await fetched(fn(...withNamed(move(args), named)));
  } catch (error) {
    return !fits && error instanceof Refusal ? undefined : `threw ${error}`;
  }
  if (!fits) return "overflowed in silence";
  if (actual instanceof np.NdArray) forgiveSubnormals(testCase, actual);
  return mismatch(actual, expected, { ...testCase, tolerance: forGpu(testCase.tolerance) }, {});
}

for (const [name, fn] of FUNCTIONS) {
  test(`${name} matches NumPy on the GPU`, async () => {
    const problems = [];
    let count = 0;
    for await (const testCase of casesOf(name, (records) => sampleForGpu(name, records))) {
      const striding = STRIDINGS[count++ % STRIDINGS.length];
      const problem = await problemOf(name, fn, testCase, (a) => (a.ndim > 0 ? striding(a) : a));
      if (problem) problems.push(`${describeCall(name, testCase)}: ${problem}`);
    }
    assert.notEqual(count, 0, "no case suits the GPU");
    assert.equal(problems.length, 0, problems.join("\n"));
  });
}
