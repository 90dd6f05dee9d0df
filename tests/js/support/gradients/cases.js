// The calls whose gradients are checked.
import * as np from "numlane";
import {
  ALONG_AXES,
  CUBE,
  casesByName,
  M,
  MASK,
  of,
  ofList,
  POSITIVE,
  pairs,
  REDUCED,
  S,
  SQUARE,
  V,
  withArguments,
  within,
} from "./calls.js";
import { SCIENTIFIC } from "./scientific.js";

const OFFSETS = [[], [1], [-1]];

const ELEMENTWISE = [
  ["abs absolute fabs negative positive real imag conj conjugate square deg2rad rad2deg sinc", [[M]], [[S]]],
  ["exp exp2 expm1 sin cos arctan atan sinh cosh tanh arcsinh asinh cbrt reciprocal reciprocalNoNan", [[M]]],
  ["floor ceil round around rint fix sign angle", [[M]]],
  ["round", ...withArguments(M, [1])],
  ["sqrt rsqrt log log2 log10 log1p", [[POSITIVE]]],
  ["tan arcsin asin arccos acos arctanh atanh", [[within(-0.9, 0.9)]]],
  ["arccosh acosh", [[within(1.2, 4)]]],
  ["add subtract multiply multiplyNoNan maximum minimum", ...pairs(), [[M], (f, x) => f(x, x.mul(x))]],
  ["divide trueDivide divideNoNan floorDivide truncateDivide mod fmod", ...pairs([-4, 4], [0.5, 2])],
  ["divide mod fmod", [[M, within(-2, -0.5)]]],
  ["power", ...pairs([0.3, 2]), ...withArguments(M, [0], [1], [2], [3])],
  ["power", ...withArguments(within(-3, -0.5), [-2], [-1])],
  ["scalarMul", [[S, M]]],
  ["clip", ...withArguments(M, [-1, 1], [null, 0.5], [0.5]), [[M, of([3], [-1.5, 0]), of([2, 1], [0.1, 1])]]],
  ["where", [[M, V], (f, x, y) => f(MASK, x, y)], [[M], (f, x) => f(x.gt(0), x.sin(), 2)]],
  ["select", [[M, V, S], (f, x, y, z) => f([x.gt(1), x.gt(-1)], [x, y], z)]],
  ["checkNumerics", ...withArguments(M, ["not finite"])],

  ["special.erf special.erfc special.dawsn special.fresnelCos special.fresnelSin", [[M]]],
  ["special.besselI0 special.besselI0e special.besselI1 special.besselI1e special.besselJ0 special.besselJ1", [[M]]],
  ["special.besselK0 special.besselK0e special.besselK1 special.besselK1e", [[POSITIVE]]],
  ["special.besselY0 special.besselY1 special.expint special.spence special.lgamma special.digamma", [[POSITIVE]]],
  ["special.lgamma special.digamma special.expint", [[within(-1.8, -1.2)]]],
  ["special.erfinv special.erfcinv special.ndtri", [[within(0.1, 0.9)]]],
  ["special.ndtr special.logNdtr", [[M]]],
  ["special.gamma special.gammaln", [[POSITIVE]], [[within(-1.8, -1.2)]]],
  ["special.beta special.betaln", ...pairs([0.5, 3], [0.5, 3])],
  ["special.stdtr", [[M], (f, t) => f([1, 2.5, 30], t)]],
  [
    "special.gammainc special.gammaincc special.gammaincinv special.gammainccinv",
    [[within(0.2, 0.8)], (f, x) => f([0.7, 1, 4], x)],
  ],
  ["special.chdtr special.chdtrc special.chdtri special.stdtrit", [[within(0.2, 0.8)], (f, x) => f([1, 2, 7], x)]],
  [
    "special.betainc special.betaincc special.betaincinv special.betainccinv special.fdtr special.fdtrc special.fdtri",
    [[within(0.2, 0.8)], (f, x) => f([0.7, 2, 5], [[3], [8]], x)],
  ],

  ["nn.sigmoid nn.logSigmoid nn.softplus nn.softsign nn.relu nn.leakyRelu nn.elu nn.selu nn.gelu nn.swish", [[M]]],
  ["nn.relu6", [[within(-4, 10)]]],
  ["nn.leakyRelu nn.swish", [[M, S]], ...withArguments(M, [0.3])],
  ["nn.gelu", ...withArguments(M, [true])],
  ["nn.softmax nn.logSoftmax", ...ALONG_AXES],
  ["nn.conv1d nn.convTranspose1d", [[of([2, 2, 4]), of([2, 2, 2]), of([2])], (f, ...arrays) => f(...arrays, 2, 1)]],
  ["nn.conv2d", [[of([2, 3, 3]), of([2, 1, 2, 2])], (f, x, w) => f(x, w, { padding: 1, stride: [2, 1], groups: 2 })]],
  ["nn.convTranspose2d", [[of([1, 2, 2, 3]), of([2, 1, 2, 3])], (f, x, w) => f(x, w, { stride: 2 })]],
  ["nn.maxPool2d nn.avgPool2d nn.adaptiveAvgPool2d", ...withArguments(of([2, 3, 4]), [2])],
  ["nn.layerNorm", [[M, V, V]]],
  ["nn.rmsNorm", [[M, V]]],
  [
    "nn.scaledDotProductAttention",
    [[M, M, M]],
    [[of([2, 3, 3]), M, M], (f, ...arrays) => f(...arrays, { isCausal: true })],
  ],
];

const REDUCTIONS = [
  ["sum prod mean nanmean var std max amax min amin logsumexp euclideanNorm average", ...REDUCED],
  ["sum prod mean max", [[S]]],
  ["var std", ...withArguments(M, [{ axis: 1, ddof: 1 }])],
  ["nanmean", [[M], (f, x) => f(np.where(MASK, x, NaN), 1)]],
  ["average", [[M, of([3], [0.5, 2])], (f, x, weights) => f(x, 1, weights, true)]],
  ["cumsum cumprod sort", ...ALONG_AXES],
  ["sort", ...withArguments(M, [null])],
  ["trace diagonal", ...withArguments(CUBE, [], [1], [-1, 1, 2])],
  ["diff", ...withArguments(CUBE, [], [2, 1]), [[M, S, of([2, 1])], (f, x, a, b) => f(x, 1, 1, a, b)]],
  ["matmul dot", [[M, of([3, 4])]], [[V, V]], [[M, V]], [[V, of([3, 2])]], [[CUBE, M]], [[M, CUBE]], [[V, CUBE]]],
  ["matmul", [[of([2, 1, 2, 3]), of([2, 3, 2])]], [[M], (f, x) => f(x.T, x)]],
  ["dot", [[S, M]]],
];

const PAD_MODES = ["constant", "edge", "reflect", "symmetric", "wrap"];

const STRUCTURAL = [
  ["array asarray asanyarray ascontiguousarray copy ravel flatten transpose", [[M]], [[M], (f, x) => f(x.T)]],
  ["array asarray", ofList([V, V]), [[S, S], (f, a, b) => f([[a, 1, b]])]],
  ["constant matrixTranspose fliplr flipud flip rot90 atleast1d atleast2d atleast3d", [[M]]],
  ["atleast1d atleast2d atleast3d", [[S]], [[V, M]]],
  ["astype", [[M], (f, x) => f(x, x.dtype)]],
  ["full", [[V], (f, x) => f([2, 3], x)]],
  ["fullLike", [[S], (f, x) => f(np.zeros([2, 3], x.dtype), x)]],
  ["linspace", [[S, S], (f, a, b) => f(a, b, 4)], [[V, S], (f, a, b) => f(a, b, 3, false)]],
  ["vander", ...withArguments(V, [], [4, true])],
  ["diag diagflat matrixDiag", ...withArguments(V, ...OFFSETS)],
  ["diag diagflat matrixDiag matrixDiagPart tril triu", ...withArguments(M, ...OFFSETS)],
  ["tensorDiagPart", [[SQUARE]], [[of([2, 2, 2, 2])]]],
  ["reshape", ...withArguments(CUBE, [[3, -1]], [[4, 3], "F"]), [[M], (f, x) => f(x.T, [6])]],
  ["ravel flatten", ...withArguments(CUBE, ["F"])],
  ["expandDims flip", ...withArguments(M, [1], [[0, -1]])],
  ["squeeze", ...withArguments(of([1, 3, 1]), [], [-1])],
  ["transpose", ...withArguments(CUBE, [[1, 2, 0]])],
  ["swapaxes moveaxis", ...withArguments(CUBE, [0, -1], [1, 0])],
  ["broadcastTo", ...withArguments(of([2, 1]), [[2, 2, 3]])],
  ["broadcastArrays", [[V, of([2, 1])]]],
  ["concatenate stack hstack vstack dstack", ofList([M, M]), [[V], (f, x) => f([x, [1, 2, 3], x])]],
  ["concatenate", ofList([M, of([2, 1]), of([2, 0])], -1), ofList([M, V], null)],
  ["stack", ofList([M, M], 1), ofList([S, S])],
  ["split hsplit vsplit dsplit", ...withArguments(of([2, 2, 4]), [2], [[1]]), [[of([2, 2, 2])], (f, x) => f(x, 2)[1]]],
  ["repeat", ...withArguments(M, [2], [2, 0], [[2, 0, 3], 1])],
  ["tile", ...withArguments(M, [2], [[2, 1, 2]])],
  ["roll", ...withArguments(M, [2], [-1, 1])],
  ["rot90", ...withArguments(CUBE, [3, [1, 2]])],
  ["pad", ...PAD_MODES.flatMap((mode) => withArguments(M, [[1, 2], mode], [4, mode]))],
  ["pad", [[M, S], (f, x, constantValues) => f(x, 1, { constantValues })]],
  ["take", ...withArguments(M, [[5, 0, 0, -1]], [[[2, 2, 0]], 1], [1, 0], [[7, -5], 1, "wrap"], [[7, -5], 1, "clip"])],
  ["takeAlongAxis", ...withArguments(M, [[[2, 2, 0, 1]], 1], [[[1, 0, 1]], 0])],
  ["compress", [[M], (f, x) => f([true, false, true], x, 1)], [[M], (f, x) => f([false, true], x)]],

  ["image.adjustBrightness", ...withArguments(POSITIVE, [0.2])],
  ["image.adjustGamma", ...withArguments(POSITIVE, [0.7, 1.5])],
  ["image.randomBrightness", ...withArguments(POSITIVE, [0.2, 1])],
  ["image.statelessRandomBrightness", ...withArguments(POSITIVE, [0.2, [1, 2]])],
  ["image.depthToSpace image.spaceToDepth", ...withArguments(of([1, 2, 2, 4]), [2])],
  [
    "image.extractPatches",
    ...["VALID", "SAME"].flatMap((padding) =>
      withArguments(of([1, 3, 3, 2]), [[1, 2, 2, 1], [1, 1, 1, 1], [1, 1, 1, 1], padding]),
    ),
  ],
];

const INDICES = [
  [1],
  [1, -1, 0],
  ["::-1, 1:"],
  ["..., None, ::2"],
  [":, 3:"],
  [[1, 1, 0]],
  [":", [2, 0, 2], [1, 0, 1]],
  [[[0], [1]], ":", [1, 1]],
  [MASK],
  ["...", [true, false]],
];

const update = (method, index) => [
  [[CUBE, S], (_, x, value) => x.at(...index)[method](value)],
  [[CUBE, of(np.zeros(CUBE.shape).get(...index).shape)], (_, x, values) => x.at(...index)[method](values)],
];

const METHODS = [
  ["get", ...INDICES.map((index) => [[CUBE], (_, x) => x.get(...index)]), [[M], (_, x) => x.get(x.gt(0))]],
  ["get", [[SQUARE], (_, x) => x.T.get("::-1").get(":, 1:").mul(x.mT.get(":, :2"))], [[M], (_, x) => [...x]]],
  ...["set", "add", "min", "max"].map((method) => [`at.${method}`, ...INDICES.flatMap((i) => update(method, i))]),
  ["at.add", [[V], (_, x) => np.zeros([2], x.dtype).at([1, 0, 1]).add(x)]],
  ["compute", [[M], (_, x) => x.sin().compute().mul(x)]],
];

export const GRADIENT_CASES = casesByName([...ELEMENTWISE, ...REDUCTIONS, ...STRUCTURAL, ...METHODS, ...SCIENTIFIC]);
