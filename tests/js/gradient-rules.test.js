// Every gradient rule against finite differences, and the points at which those cannot judge.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertClose, assertThrows, typeOf } from "./support/arrays.js";
import { EXPORTS } from "./support/exports.js";
import { GRADIENT_CASES } from "./support/gradients/cases.js";
import { differences, gradientsOf, scalarOf, spread } from "./support/gradients/differences.js";
import { complexOf } from "./support/gradients/phases.js";
import { CASES_WITHOUT_RULE } from "./support/gradients/scientific.js";

const NOT_DIFFERENTIABLE = [
  // The result is not a float.
  "equal notEqual less lessEqual greater greaterEqual isnan isinf isfinite isclose allclose arrayEqual all any",
  "logicalAnd logicalOr logicalNot logicalXor invert bitwiseNot bitwiseAnd bitwiseOr bitwiseXor leftShift rightShift",
  "argmax argmin argsort nonzero ix diagIndices shape ndim size isscalar resultType",
  "isneginf isposinf signbit gcd lcm bitwiseCount packbits unpackbits nanargmax nanargmin countNonzero isin",
  "argpartition lexsort searchsorted digitize argwhere flatnonzero ravelMultiIndex unravelIndex linalg.matrixRank",
  "broadcastShapes canCast promoteTypes finfo iinfo sharesMemory nn.oneHot",
  "bitwiseInvert bitwiseLeftShift bitwiseRightShift isreal iscomplex isrealobj iscomplexobj arrayEquiv isfortran",
  "mayShareMemory isdtype issubdtype commonType minScalarType einsumPath ndindex ndenumerate",
  "array2string arrayStr arrayRepr binaryRepr baseRepr",
  "ndimage.binaryErosion ndimage.binaryDilation ndimage.binaryOpening ndimage.binaryClosing ndimage.label",
  "ndimage.generateBinaryStructure",
  // It asks only whether each element is zero.
  "ndimage.distanceTransformEdt",
  // The result depends on no array's values.
  "empty emptyLike zeros zerosLike ones onesLike eye identity tri arange fromJSON fromTransferable",
  "indices trilIndices triuIndices frombuffer bartlett blackman hamming hanning kaiser fft.fftfreq fft.rfftfreq",
  "mgrid ogrid fromstring diagIndicesFrom trilIndicesFrom triuIndicesFrom maskIndices",
  "signal.butter signal.firwin signal.getWindow signal.savgolCoeffs",
  // Not operations on arrays.
  "setPrintoptions getPrintoptions printoptions",
  ...Object.keys(np.testing).map((name) => `testing.${name}`),
  "load save savez savezCompressed loadtxt loadTable savetxt loadSafetensors saveSafetensors fromImageData toImageData",
  "random.defaultRng",
  "evaluate",
  "compile vmap vjp jvp jacfwd jacrev hessian customVjp",
  "NdArray ArraySpec slice complex config scope keep memory runtime enableThreads offload gpu.init gpu.idle",
  "dispatch.register dispatch.registerGlobal dispatch.forTypes dispatch.extensible grad valueAndGrad stopGradient",
].flatMap((line) => line.split(" "));

const DIFFERENTIABLE_ONCE = ["special.digamma"];

test("every export has its gradient checked, or is listed as having none", () => {
  const isInOneList = (name) =>
    GRADIENT_CASES.has(name) + CASES_WITHOUT_RULE.has(name) + NOT_DIFFERENTIABLE.includes(name) === 1;
  assert.deepEqual(
    [...EXPORTS.keys()].filter((name) => !isInOneList(name)),
    [],
  );
});

function assertGradients(fn, inputs, expected, tolerance, label) {
  gradientsOf(fn)(...inputs).forEach((gradient, k) => {
    assert.equal(typeOf(gradient), typeOf(inputs[k]), `${label} gives a ${typeOf(gradient)} gradient`);
    assertClose(gradient, expected[k], tolerance, `${label}: the ${gradient.dtype} gradient by input ${k}`);
  });
}

function assertMatchesDifferences(fn, inputs, label) {
  const expected = differences(fn, inputs);
  assertGradients(fn, inputs, expected, 1e-7, label);
  const narrowed = inputs.map((input) => input.astype("float32"));
  assertGradients(fn, narrowed, expected, 1e-3, label);
}

for (const [name, cases] of GRADIENT_CASES) {
  test(`the derivatives of ${name} match finite differences`, () => {
    for (const { fn, inputs, label } of cases) {
      const first = (...arrays) => scalarOf(fn(...arrays));
      const second = (...arrays) => scalarOf(gradientsOf(first)(...arrays));
      assertMatchesDifferences(first, inputs, label);
      if (!DIFFERENTIABLE_ONCE.includes(name)) assertMatchesDifferences(second, inputs, `${label}, twice`);
    }
  });
}

function accepts(fn, inputs) {
  try {
    fn(...inputs);
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

/** The call with every input complex, or else its last, as a function of the real and the imaginary parts. */
function overParts({ fn, inputs, label }) {
  const count = inputs.length;
  const imaginary = inputs.map((input, k) =>
    spread(input.shape, [-0.7, 0.9], 3.3 + k)
      .mul(5)
      .sin()
      .mul(0.8),
  );
  const calls = [0, count - 1].map((from) => {
    const joined = (parts) =>
      inputs.map((_, k) => (k < from ? parts[k] : complexOf(parts[k], parts[count + k - from])));
    return { fn: (...parts) => fn(...joined(parts)), inputs: [...inputs, ...imaginary.slice(from)], label };
  });
  return calls.slice(0, count).filter((call) => accepts(call.fn, call.inputs));
}

for (const [name, cases] of GRADIENT_CASES) {
  const calls = cases.flatMap(overParts);
  if (calls.length === 0) continue;
  test(`the derivatives of ${name} by complex numbers match finite differences`, () => {
    for (const [i, { fn, inputs, label }] of calls.entries()) {
      const first = (...arrays) => scalarOf(fn(...arrays));
      const second = (...arrays) => scalarOf(gradientsOf(first)(...arrays));
      assertGradients(first, inputs, differences(first, inputs), 1e-7, label);
      if (i === 0) assertGradients(second, inputs, differences(second, inputs), 1e-6, `${label}, twice`);
    }
  });
}

for (const [name, cases] of CASES_WITHOUT_RULE) {
  test(`${name} has no gradient rule, and throws rather than give zeros`, () => {
    for (const { fn, inputs } of cases) {
      const loss = (...arrays) => scalarOf([fn(...arrays)].flat(2).map((y) => np.abs(y)));
      loss(...inputs.map((input) => input.copy()));
      assertThrows(() => gradientsOf(loss)(...inputs), TypeError, /grad/i);
    }
  });
}

// Smooth points at which the obvious formula for the derivative gives 0 / 0, 0 × ∞ or ∞ / ∞.
const AWKWARD_POINTS = [
  [np.prod, [2, 0, 3]],
  [np.prod, [0, 2, 0]],
  [np.cumprod, [2, 0, 3, 0, 5]],
  [np.vander, [0, 1, -2]],
  [(x) => x.pow([0, 1, 2, 3]), [0, 0, 0, 0]],
  [(y) => np.power(0, y), [1, 2.5]],
  [(x) => np.multiplyNoNan(x, 0), [1, 2]],
  [(x) => np.divideNoNan(x, 0), [1, 2]],
  [np.sinc, [0, 1e-9, -1e-5]],
  [np.special.besselJ1, [0]],
  [np.special.besselI1, [0]],
  [np.special.spence, [1]],
  [np.logsumexp, [1000, 1001, -Infinity]],
  [np.nn.softmax, [1000, 1001, -1000]],
  ...["sigmoid", "logSigmoid", "softplus", "elu", "selu", "gelu", "swish"].map((name) => [np.nn[name], [-800, 800]]),
  [np.tanh, [-800, 800]],
  [(x) => np.logaddexp(x, 0), [-800, 800]],
  [(x) => np.nanprod(x.add([0, 0, NaN])), [2, 0, 3]],
  [(x) => np.linalg.det(x.reshape(2, 2)), [1, 2, 2, 4]],
  [(x) => np.polyval([1, 2, 3], x), [0]],
  [(x) => np.linalg.norm(x.reshape(3, 1, 2).sub(x.reshape(3, 2)), { axis: -1 }), [0, 0, 3, 4, -1, 2]],
  [(x) => np.image.adjustGamma(x.reshape(1, 1, 4), 0.5), [0.2, 0.4, 0.6, 0]],
];

test("gradients are finite and right where their formulas are indeterminate", () => {
  for (const [row, [f, point]] of AWKWARD_POINTS.entries()) {
    const fn = (x) => scalarOf(f(x));
    const inputs = [np.array(point, "float64")];
    assertGradients(fn, inputs, differences(fn, inputs), 1e-6, `row ${row}, at ${point}`);
  }
});

const KINKS = [
  ["abs has slope 0 at 0", np.abs, [-1, 0, 1], [-1, 0, 1]],
  ["relu has slope 0 at 0", np.nn.relu, [-1, 0, 1], [0, 0, 1]],
  ["ties in max share the gradient", np.max, [3, 1, 3, 3, 3], [0.25, 0, 0.25, 0.25, 0.25]],
  ["ties in min share it line by line", (x) => x.reshape(2, 2).min(1), [1, 1, 5, 2], [0.5, 0.5, 0, 1]],
  ["a tie in maximum halves the gradient", (x) => np.maximum(x, 1), [0, 1, 2], [0, 0.5, 1]],
  ["a tie in minimum halves the gradient", (x) => np.minimum(1, x), [0, 1, 2], [1, 0.5, 0]],
  ["the halves of a tie add up", (x) => np.maximum(x, x), [1, 2], [1, 1]],
  ["steps are flat at their edges too", (x) => x.floor().add(x.sign()), [0, 1], [0, 0]],
];

for (const [name, f, point, slopes] of KINKS) {
  test(name, () => assertClose(np.grad((x) => f(x).sum())(np.array(point)), slopes, 0));
}

test("a histogram's edges keep their gradient if given, and refuse one if they follow the data", () => {
  const data = np.array([0, 1, 3]);
  const density = (edges) => scalarOf(np.histogram(data, edges, { density: true })[0]);
  const inputs = [np.array([-1, 2, 4], "float64")];
  assertGradients(density, inputs, differences(density, inputs), 1e-6, "the density");
  assertThrows(() => np.grad((x) => np.histogram(x, 2)[1].sum())(data), TypeError, /no gradient/);
  assertClose(np.grad((x) => np.histogram(x, 2)[0].sum().mul(x).sum())(data), [3, 3, 3], 0);
});
