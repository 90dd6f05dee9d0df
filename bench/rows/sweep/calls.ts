// A typical call of every function, with positional arguments in NumPy's order, which numpy-ts shares.
import { type Calls, inNamespace } from "../row.js";
import type { Operands } from "./operands.js";

function creation({ dtype, matrix, shaped, short, side, size, square }: Operands): Calls {
  return [
    ["array asarray asanyarray ascontiguousarray copy constant emptyLike zerosLike onesLike", matrix],
    ["empty zeros ones", square, dtype],
    ["full", square, 1, dtype],
    ["fullLike", matrix, 1],
    ["eye tri", side, side, 0, dtype],
    ["identity", side, dtype],
    ["arange", 0, size, 1, dtype],
    ["linspace", 0, 1, size],
    ["vander", shaped([side], [0.99, 1.01])],
    ["diag diagflat matrixDiag", short],
    ["diagIndices", size],
  ];
}

function unary({ mask, matrix, whole, within }: Operands): Calls {
  return [
    ["abs absolute fabs negative positive sign real imag angle conj conjugate square", matrix],
    ["round around rint fix ceil floor isnan isinf isfinite stopGradient", matrix],
    ["checkNumerics", within(-1, 2), "values"],
    ["sqrt rsqrt cbrt reciprocal reciprocalNoNan log log2 log10 log1p", within(0.01, 100)],
    ["exp exp2 expm1 sin cos arctan atan sinh cosh tanh arcsinh asinh sinc deg2rad rad2deg", within(-4, 5)],
    ["tan arcsin arccos asin acos arctanh atanh", within(-0.95, 0.99)],
    ["arccosh acosh", within(1, 100)],
    ["invert bitwiseNot", whole(0, 100)],
    ["logicalNot", mask()],
    ["clip", matrix, 0, 1],
  ];
}

function binary({ mask, matrix, shaped, square, vector, whole }: Operands): Calls {
  const divisor = shaped(square, [0.1, 3]);
  return [
    ["add subtract multiply multiplyNoNan maximum minimum matmul", matrix, matrix],
    ["divide trueDivide divideNoNan floorDivide truncateDivide mod fmod", matrix, divisor],
    ["power", divisor, matrix],
    ["scalarMul", 2, matrix],
    ["equal notEqual less lessEqual greater greaterEqual isclose resultType", matrix, matrix],
    ["logicalAnd logicalOr logicalXor", mask(), mask()],
    ["bitwiseAnd bitwiseOr bitwiseXor", whole(0, 100), whole(0, 100)],
    ["leftShift rightShift", whole(0, 16), whole(0, 4)],
    ["dot", vector, vector],
  ];
}

function reductions({ matrix, shaped, square, vector }: Operands): Calls {
  // These are chosen so that no library can stop at the first element.
  const ones = shaped(square, [1, 1]);
  const nearOne = shaped(square, [0.999, 1.001]);
  return [
    ["sum mean nanmean average var std max amax min amin argmax argmin logsumexp euclideanNorm trace", matrix],
    ["sum:axis mean:axis var:axis max:axis argmax:axis cumsum:axis", matrix, 0],
    ["prod cumprod", nearOne],
    ["all", ones],
    ["any", shaped(square, [0, 0])],
    ["allclose arrayEqual", ones, ones],
    ["cumsum diff", matrix],
    ["sort argsort", vector],
  ];
}

function shapes({ matrix, shaped, short, side, size, square, vector }: Operands): Calls {
  const middle = [Math.floor(side / 2)];
  const cube = shaped([1, side, side]);
  return [
    ["shape ndim size isscalar ravel flatten transpose matrixTranspose atleast1d atleast2d atleast3d", matrix],
    ["flip fliplr flipud rot90 diagonal matrixDiagPart tensorDiagPart tril triu", matrix],
    ["reshape", matrix, [size]],
    ["expandDims", matrix, 0],
    ["squeeze", cube],
    ["swapaxes moveaxis", matrix, 0, 1],
    ["broadcastTo", short, square],
    ["broadcastArrays", matrix, short],
    ["concatenate stack hstack vstack dstack", [matrix, matrix]],
    ["split hsplit vsplit", matrix, middle],
    ["dsplit", cube, middle],
    ["repeat", vector, 2],
    ["tile", matrix, [1, 2]],
    ["pad roll", matrix, 1],
  ];
}

function indexing({ indices, mask, matrix, side, size, square, vector }: Operands): Calls {
  return [
    ["take", vector, indices([size], size)],
    ["takeAlongAxis", matrix, indices(square, side), 1],
    ["compress", mask([size]), vector],
    ["where", mask(), matrix, matrix],
    ["select", [mask(), mask()], [matrix, matrix]],
    ["nonzero", mask()],
    ["ix", indices([size], size), indices([size], size)],
  ];
}

function namespaces({ images, within }: Operands): Calls {
  const special = (names: string) => inNamespace("special", names);
  return [
    [special("erf erfc dawsn fresnelCos fresnelSin besselI0 besselI0e besselI1 besselI1e"), within(-4, 5)],
    [special("besselJ0 besselJ1 besselK0 besselK0e besselK1 besselK1e besselY0 besselY1"), within(0.1, 20)],
    [special("lgamma digamma expint spence"), within(0.1, 20)],
    [special("erfinv erfcinv ndtri"), within(0.01, 0.99)],
    [inNamespace("nn", "sigmoid logSigmoid softplus softsign relu relu6 leakyRelu elu selu gelu swish"), within(-4, 7)],
    ["nn.softmax nn.logSoftmax", within(-4, 7)],
    ["image.adjustBrightness image.adjustGamma image.randomBrightness", images, 0.4],
    ["image.statelessRandomBrightness", images, 0.4, [1, 2]],
    ["image.extractPatches", images, [1, 2, 2, 1], [1, 1, 1, 1], [1, 1, 1, 1], "VALID"],
    ["image.depthToSpace image.spaceToDepth", images, 2],
  ];
}

export const families = [creation, unary, binary, reductions, shapes, indexing, namespaces];
