// Every function that the library promises, with its optional parameters in NumPy's order.
// Flags: "method" if NdArray has it as a method, "out" if it takes `{ out }`.
const ROWS = [
  // Creation
  ["array asarray asanyarray ascontiguousarray constant empty zeros ones full identity", "dtype"],
  ["emptyLike zerosLike onesLike fullLike", "dtype"],
  ["copy astype", "", "method"],
  ["eye tri", "M k dtype"],
  ["arange"],
  ["linspace", "num endpoint"],
  ["vander", "N increasing"],
  ["diag diagflat matrixDiag matrixDiagPart tril triu", "k"],
  ["diagIndices", "ndim"],

  // Elementwise
  ["abs absolute fabs negative positive sign conj conjugate rint fix ceil floor", "", "method out"],
  ["sqrt rsqrt cbrt square reciprocal reciprocalNoNan exp exp2 expm1 log log2 log10 log1p", "", "method out"],
  ["sin cos tan arcsin arccos arctan asin acos atan sinc deg2rad rad2deg", "", "method out"],
  ["sinh cosh tanh arcsinh arccosh arctanh asinh acosh atanh isnan isinf isfinite", "", "method out"],
  ["add subtract multiply multiplyNoNan divide trueDivide divideNoNan", "", "method out"],
  ["floorDivide truncateDivide mod fmod power maximum minimum", "", "method out"],
  ["equal notEqual less lessEqual greater greaterEqual logicalAnd logicalOr logicalNot logicalXor", "", "method out"],
  ["invert bitwiseNot bitwiseAnd bitwiseOr bitwiseXor leftShift rightShift", "", "method out"],
  ["round around", "decimals", "method out"],
  ["clip", "min max", "method out"],
  ["angle", "deg"],
  ["real imag scalarMul checkNumerics stopGradient where"],
  ["select", "default"],
  ["isclose allclose", "rtol atol equalNan"],
  ["arrayEqual", "equalNan"],

  // Reductions, scans, sorting and products
  ["sum prod mean", "axis dtype keepdims", "method out"],
  ["nanmean", "axis dtype keepdims", "out"],
  ["var std", "axis dtype ddof keepdims", "method out"],
  ["max min all any", "axis keepdims", "method out"],
  ["amax amin", "axis keepdims", "out"],
  ["logsumexp euclideanNorm", "axis keepdims"],
  ["argmax argmin", "axis", "method out"],
  ["cumsum cumprod", "axis dtype", "method out"],
  ["average", "axis weights returned"],
  ["trace", "offset axis1 axis2 dtype", "method out"],
  ["diff", "n axis prepend append"],
  ["sort", "axis"],
  ["argsort", "axis", "method"],
  ["matmul dot", "", "method out"],

  // Shapes
  ["shape ndim isscalar resultType expandDims matrixTranspose moveaxis broadcastTo broadcastArrays"],
  ["atleast1d atleast2d atleast3d hstack vstack dstack hsplit vsplit dsplit fliplr flipud tile ix"],
  ["size split flip roll compress", "axis"],
  ["reshape ravel flatten", "order", "method"],
  ["squeeze repeat", "axis", "method"],
  ["transpose", "axes", "method"],
  ["swapaxes nonzero", "", "method"],
  ["concatenate stack", "axis", "out"],
  ["pad", "mode"],
  ["rot90", "k axes"],
  ["take", "axis mode", "method out"],
  ["takeAlongAxis tensorDiagPart"],
  ["diagonal", "offset axis1 axis2", "method"],
];

const NAMESPACES = {
  special: [
    ["erf erfc erfinv erfcinv ndtri lgamma digamma dawsn expint fresnelCos fresnelSin spence", "", "out"],
    ["besselI0 besselI0e besselI1 besselI1e besselK0 besselK0e besselK1 besselK1e", "", "out"],
    ["besselJ0 besselJ1 besselY0 besselY1", "", "out"],
  ],
  nn: [
    ["sigmoid logSigmoid softplus softsign relu relu6 elu selu", "", "out"],
    ["leakyRelu", "alpha", "out"],
    ["gelu", "approximate", "out"],
    ["swish", "beta", "out"],
    ["softmax logSoftmax", "axis", "out"],
  ],
  image: [
    ["adjustBrightness extractPatches statelessRandomBrightness"],
    ["randomBrightness", "seed"],
    ["adjustGamma", "gamma gain"],
    ["depthToSpace spaceToDepth", "dataFormat"],
  ],
};

/** The methods that stand for the operators JavaScript cannot overload. */
const OPERATORS = {
  subtract: "sub",
  multiply: "mul",
  divide: "div",
  power: "pow",
  negative: "neg",
  equal: "eq",
  notEqual: "ne",
  less: "lt",
  lessEqual: "le",
  greater: "gt",
  greaterEqual: "ge",
};

const words = (text = "") => text.split(" ").filter(Boolean);

function entries(rows, prefix = "") {
  return rows.flatMap(([names, optional, flags]) =>
    words(names).map((name) => [
      prefix + name,
      {
        optional: words(optional),
        methods: words(flags).includes("method") ? [name, ...words(OPERATORS[name])] : [],
        takesOut: words(flags).includes("out"),
      },
    ]),
  );
}

/** By the name under `np`, such as "sum" or "nn.relu". */
export const SIGNATURES = new Map([
  ...entries(ROWS),
  ...Object.entries(NAMESPACES).flatMap(([namespace, rows]) => entries(rows, `${namespace}.`)),
]);
