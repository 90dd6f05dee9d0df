// The gradient cases of statistics, signals, linear algebra and the other functions beyond the core.
import * as np from "numlane";
import {
  ALONG_AXES,
  CUBE,
  casesByName,
  M,
  MASK,
  of,
  ofList,
  pairs,
  REDUCED,
  S,
  SQUARE,
  V,
  withArguments,
} from "./calls.js";
import { IMAGES, IMAGES_WITHOUT_RULE } from "./images.js";
import { WITHOUT_PHASES } from "./phases.js";
import { NP_SIGNAL, NP_SIGNAL_WITHOUT_RULE } from "./signal.js";

const LINE = of([7]);
const STACK = of([2, 3, 3]);

/** Calls on an input with a NaN in each row. */
const withGaps = (...lists) =>
  lists.map((rest) => [
    [of([2, 4])],
    (f, x) =>
      f(
        np.where(
          [
            [1, 0, 1, 1],
            [1, 1, 1, 0],
          ].map((row) => row.map(Boolean)),
          x,
          NaN,
        ),
        ...rest,
      ),
  ]);

const regular = (x) => x.add(np.eye(3, { dtype: x.dtype }).mul(5));
const definite = (x) => regular(x.add(np.conj(x.mT)).mul(0.3));
const onMatrices = (prepare, ...lists) =>
  [SQUARE, STACK].flatMap((input) => lists.map((rest) => [[input], (f, x) => f(prepare(x), ...rest)]));

const inNamespace = (namespace, names) => names.replace(/\S+/g, `${namespace}.$&`);

const einsum = (subscripts, ...inputs) => [inputs, (f, ...arrays) => f(subscripts, ...arrays)];
const KNOTS = [-1.5, -0.2, 0.1, 1.7];

const ELEMENTWISE = [
  ["degrees radians trunc modf nanToNum", [[M]]],
  ["nanToNum", ...withGaps([])],
  ["frexp", [[M], (f, x) => f(x)[0]]],
  ["arctan2 atan2 hypot logaddexp logaddexp2 copysign heaviside fmax fmin", ...pairs()],
  ["fmax fmin", ...withGaps([0.3])],
  ["pow floatPower", ...pairs([0.3, 2])],
  ["remainder divmod", ...pairs([-4, 4], [0.5, 2])],
  ["nextafter", ...withArguments(M, [9])],
  ["ldexp", ...withArguments(M, [2], [[1, -1, 0]])],
];

const STATISTICS = [
  ["nansum nanprod nanmax nanmin nanvar nanstd ptp median nanmedian", ...REDUCED],
  ["nansum nanprod nanmax nanmin nanvar nanstd nanmedian nancumsum nancumprod", ...withGaps([], [1])],
  ["nancumsum nancumprod", ...ALONG_AXES],
  ["cumulativeSum cumulativeProd", [[V]], ...withArguments(M, [{ axis: 1, includeInitial: true }])],
  ["quantile nanquantile", ...withArguments(CUBE, [0.3], [[0.9, 0.2], 1], [0.4, 1, "higher"])],
  ["percentile nanpercentile", ...withArguments(CUBE, [30], [[90, 20], 1])],
  ["nanquantile", ...withGaps([0.3, 1])],
  // Without the sine two rows are perfectly correlated, which is where a correlation is clipped.
  [
    "cov corrcoef",
    [[of([3, 5])], (f, x) => f(x.mul(3).sin())],
    [[LINE, LINE]],
    ...withArguments(of([5, 2]), [{ rowvar: false }]),
  ],
];

const SIGNALS = [
  [
    "convolve correlate",
    ...["full", "same", "valid"].flatMap((mode) =>
      [
        [LINE, V],
        [of([2]), of([5])],
      ].map((inputs) => [inputs, (f, a, v) => f(a, v, mode)]),
    ),
  ],
  [
    "image.correlate2d",
    ...["constant", "reflect"].map((mode) => [[of([3, 4, 2]), SQUARE], (f, a, kernel) => f(a, kernel, { mode })]),
  ],
  ["interp", [[of([4])], (f, fp) => f([-2, -1, 0, 0.1, 1, 3], KNOTS, fp)]],
  ["interp", [[M, of([4], [-0.1, 0.1]), of([4])], (f, x, moves, fp) => f(x, moves.add(KNOTS), fp)]],
  ["interp", [[M, S, S], (f, x, left, right) => f(x.mul(2), KNOTS, [3, 1, 4, 2], left, right)]],
  ["interp", [[M, V, V], (f, x, xp, fp) => f(x, xp, fp, { period: 1.7 })], [[V, of([1]), of([1])]]],
  ["gradient", [[LINE]], [[M]], ...withArguments(of([4]), [KNOTS], [0.5, { edgeOrder: 2 }])],
  ["trapezoid", [[M]], [[M, V]], ...withArguments(M, [{ dx: 0.5, axis: 0 }])],
  ["unwrap", [[of([6], [-3, 3])]]],
  ["polyval", [[of([4]), M]]],
  ["polyder polyint", ...withArguments(of([4]), [], [2])],
  [inNamespace("fft", "fft ifft rfft irfft hfft ihfft"), ...withArguments(M, [], [2], [5, 0, "ortho"])],
  [inNamespace("fft", "fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn"), ...withArguments(CUBE, [], [[2, 3]])],
  ["polyfit", [[LINE, LINE], (f, x, y) => f(x, y.mul(3).sin(), 2)]],
  ["polyfit", [[LINE, of([7], [1, 2])], (f, x, w) => f(x, x.sin(), 1, { w, cov: true })]],
  ["fft.fftshift fft.ifftshift", [[M]]],
];

const PRODUCTS = [
  ["inner outer vdot vecdot kron cross", [[V, V]], [[M, M]]],
  ["tensordot", [[CUBE, of([3, 2])]], [[M, CUBE], (f, a, b) => f(a, b, [[1], [1]])]],
  ["einsum", einsum("ij,kj", M, M), einsum("ii->i", SQUARE), einsum("...ii", STACK), einsum("i,ij,j", V, SQUARE, V)],
  ["einsum", einsum("bij,bjk->kbi", STACK, CUBE), einsum("ij,k->j", M, V)],
  ["linalg.multiDot", ofList([M, SQUARE, V])],
  ["linalg.inv linalg.det linalg.slogdet", ...onMatrices(regular, [])],
  [
    "linalg.solve",
    ...[
      [SQUARE, V],
      [STACK, V],
      [SQUARE, CUBE],
    ].map((inputs) => [inputs, (f, a, b) => f(regular(a), b)]),
  ],
  ["linalg.cholesky", ...onMatrices(definite, [], [{ upper: true }])],
  ["linalg.matrixPower", ...withArguments(SQUARE, [1], [3]), ...onMatrices(regular, [-2])],
  ["linalg.norm", [[V]], [[M]], ...withArguments(M, [1], [Infinity], ["fro"], [3, 1], [-Infinity, 0])],
  ["linalg.vectorNorm linalg.matrixNorm", ...withArguments(CUBE, [], [{ ord: 1 }])],
];

/** The rows of `spread` are nearly dependent. */
const mixed = (x) => x.add(np.arange(x.size).square().sin().reshape(x.shape).mul(4).astype(x.dtype));
const SHAPES = [SQUARE, M, of([3, 2]), CUBE];
const decomposing = (name, prepare, inputs, ...lists) => {
  const observed = WITHOUT_PHASES[name] ?? ((results) => results);
  return [name, ...inputs.flatMap((x) => lists.map((rest) => [[x], (f, a) => observed(f(prepare(a), ...rest))]))];
};
/** The projection onto the columns that complete a basis. */
const complement = (basis) => basis.get(":, 2:").matmul(np.conj(basis.get(":, 2:").T));

const DECOMPOSITIONS = [
  ...["eigh", "eigvalsh"].map((name) => decomposing(`linalg.${name}`, definite, [SQUARE, STACK], [], ["U"])),
  ...["svdvals", "pinv", "cond"].map((name) => decomposing(`linalg.${name}`, mixed, SHAPES, [])),
  decomposing("linalg.svd", mixed, SHAPES, [], [false]),
  ["linalg.svd", [[of([4, 2])], (f, a) => complement(f(mixed(a))[0])]],
  ["linalg.svd", [[of([2, 4])], (f, a) => complement(f(mixed(a))[2].T)]],
  decomposing("linalg.qr", mixed, SHAPES, [], ["r"]),
  decomposing("linalg.qr", mixed, [M], ["complete"]),
  decomposing("linalg.matrixNorm", mixed, [CUBE], [{ ord: 2 }], [{ ord: "nuc" }]),
  ["linalg.pinv", [[of([3, 1]), of([2])], (f, a, b) => f(a.mul(b), 1e-5)]],
  [
    "linalg.lstsq",
    ...[
      [SQUARE, V],
      [of([3, 2]), V],
      [of([3, 1]), of([3, 2])],
      [M, of([2, 2])],
    ].map((inputs) => [inputs, (f, a, b) => WITHOUT_PHASES["linalg.lstsq"](f(mixed(a), b))]),
    [[of([3, 1]), of([2]), V], (f, a, row, b) => f(a.mul(row), b, 1e-5).slice(0, 2)],
  ],
];

const STRUCTURAL = [
  ...IMAGES,
  ["append", [[M, V]], [[M, M], (f, a, b) => f(a, b, 1)]],
  ["delete", ...withArguments(M, [1], [[0, 2], 1])],
  ["insert", [[M, S], (f, a, value) => f(a, [1, 1], value)], [[M, V], (f, a, row) => f(a, 1, row, 0)]],
  ["concat columnStack block", ofList([M, M]), ofList([V, V])],
  ["block", [[M, V], (f, a, b) => f([[a], [b]])]],
  ["arraySplit", ...withArguments(LINE, [3])],
  ["unstack permuteDims", [[CUBE]]],
  ["slidingWindowView", ...withArguments(LINE, [3])],
  ["trimZeros", [[V], (f, x) => f(np.pad(x, 2))]],
  ["choose", [[V, V], (f, a, b) => f([1, 0, 1], [a, b])]],
  ["extract", [[M], (f, x) => f(MASK, x)]],
  ["topk", [[LINE], (f, x) => f(x, 2)[0]], [[LINE], (f, x) => f(x, 1)[0]], [[LINE], (f, x) => f(x, 2, 0, false)[0]]],
  ["partition", [[LINE], (f, x) => f(x, 3).get(3)]],
  ["unique", [[M]]],
  ["union1d intersect1d setdiff1d setxor1d", [[LINE], (f, x) => f(x.get(":5"), x.get("2:"))]],
  ["meshgrid", [[V, of([2])]]],
  ["logspace", [[of([], [0, 0.5]), of([], [0, 0.5])], (f, a, b) => f(a, b, 4)]],
  ["geomspace", [[of([], [1, 2]), of([], [3, 4])], (f, a, b) => f(a, b, 4)]],
  ["applyAlongAxis", [[M], (f, x) => f((row) => row.sin().mul(row.sum()), 1, x)]],
  ["fromfunction", [[S], (f, x) => f((i, j) => x.mul(i).add(j), [2, 2], { dtype: x.dtype })]],
];

const CONVENIENCES = [
  [
    "pad",
    ...withArguments(V, ...["linear_ramp", "maximum", "mean", "median"].map((mode) => [2, mode])),
    ...withArguments(V, [4, "reflect", { reflectType: "odd" }]),
  ],
  ["r_ c_ polyadd polysub polymul linalg.outer linalg.cross linalg.vecdot", [[V, V]]],
  ["resize", ...withArguments(V, [[2, 4]], [2])],
  ["rollaxis", ...withArguments(CUBE, [2])],
  ["ediff1d", [[M, S]]],
  ["asfortranarray asarrayChkfinite require realIfClose spacing sortComplex", [[M]]],
  ["i0 poly", [[V]]],
  ["fromiter", ofList([S, S])],
  ["uniqueValues", [[V]]],
  ["uniqueCounts uniqueInverse uniqueAll", [[V], (f, x) => f(x)[0]]],
  ["polydiv", [[of([4]), of([3], [1, 2])]]],
  ["matvec linalg.matmul", [[M, V]]],
  ["vecmat", [[V, SQUARE]]],
  ["linalg.tensordot", [[M, M]]],
  ["linalg.diagonal linalg.trace linalg.matrixTranspose", [[CUBE]]],
  ["linalg.tensorsolve", [[SQUARE, V], (f, a, b) => f(regular(a).reshape(3, 1, 3), b)]],
  ["linalg.tensorinv", [[SQUARE], (f, a) => f(regular(a).reshape(3, 1, 3))]],
  ["emath.sqrt emath.log emath.log2 emath.log10 emath.arcsin emath.arccos emath.arctanh", [[of([3], [0.2, 0.8])]]],
  ["emath.logn emath.power", [[of([], [2, 3]), of([3], [1, 2])]]],
  ["applyOverAxes", [[CUBE], (f, x) => f(np.prod, x, [0, 2])]],
  ["piecewise", [[M, S], (f, x, value) => f(x, [MASK], [np.sin, value])]],
  ["vectorize", [[M, V], (f, a, b) => f(np.dot, { signature: "(n),(n)->()" })(a, b)]],
];

export const SCIENTIFIC = [
  ...ELEMENTWISE,
  ...STATISTICS,
  ...SIGNALS,
  ...NP_SIGNAL,
  ...PRODUCTS,
  ...DECOMPOSITIONS,
  ...STRUCTURAL,
  ...CONVENIENCES,
];

/** Calls that work, but must throw inside `grad`. */
export const CASES_WITHOUT_RULE = casesByName([
  ...IMAGES_WITHOUT_RULE,
  ...NP_SIGNAL_WITHOUT_RULE,
  ["linalg.eig linalg.eigvals", [[SQUARE]]],
  ["roots histogramBinEdges", [[V]]],
  ["bincount", [[V], (f, weights) => f([0, 1, 0], weights)]],
  ["histogram histogramdd", [[V], (f, weights) => f([0, 1, 0], { weights })]],
  ["histogram2d", [[V], (f, weights) => f([0, 1, 0], [1, 2, 3], { weights })]],
  ["put", [[S], (f, x) => f(np.zeros([3]), 1, x)]],
  ["putAlongAxis", [[S], (f, x) => f(np.zeros([3]), [1], x, 0)]],
  ["place putmask", [[V], (f, x) => f(np.zeros([2, 3]), MASK, x)]],
  ["copyto fillDiagonal", [[V], (f, x) => f(np.zeros([3, 3]), x)]],
]);
