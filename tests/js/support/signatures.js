// Every function that the library promises, with its optional parameters in NumPy's order.
// Flags: "method" if NdArray has it as a method, "out" if it takes `{ out }`, "mutates" if it writes in place.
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

const SCIENTIFIC_ROWS = [
  // Elementwise
  ["arctan2 atan2 hypot logaddexp logaddexp2 copysign heaviside nextafter ldexp fmax fmin", "", "method out"],
  ["pow floatPower remainder gcd lcm degrees radians trunc signbit bitwiseCount", "", "method out"],
  ["isneginf isposinf", "", "out"],
  ["divmod frexp modf"],
  ["nanToNum", "copy nan posinf neginf"],
  ["packbits", "axis bitorder"],
  ["unpackbits", "axis count bitorder"],

  // Statistics
  ["median nanmedian ptp nanmax nanmin", "axis keepdims"],
  ["quantile percentile nanquantile nanpercentile", "axis method keepdims"],
  ["nansum nanprod", "axis dtype keepdims"],
  ["nanvar nanstd", "axis dtype ddof keepdims"],
  ["nancumsum nancumprod", "axis dtype"],
  ["nanargmax nanargmin countNonzero", "axis"],
  ["cumulativeSum cumulativeProd"],
  ["cov", "y rowvar bias ddof fweights aweights"],
  ["corrcoef", "y rowvar"],
  ["histogram histogram2d histogramdd", "bins range density weights"],
  ["bincount", "weights minlength"],

  // Sets and searching
  ["unique", "returnIndex returnInverse returnCounts axis"],
  ["intersect1d", "assumeUnique returnIndices"],
  ["setdiff1d setxor1d", "assumeUnique"],
  ["isin", "assumeUnique invert"],
  ["union1d argwhere flatnonzero extract"],
  ["partition argpartition lexsort", "axis"],
  ["searchsorted", "side sorter"],
  ["digitize", "right"],

  // Signals, polynomials and products
  ["interp", "left right period"],
  ["convolve correlate", "mode"],
  ["trapezoid", "x dx axis"],
  ["unwrap", "discont axis"],
  ["gradient bartlett blackman hamming hanning kaiser polyval roots einsum inner outer kron vdot vecdot"],
  ["polyder", "m"],
  ["polyint", "m k"],
  ["polyfit", "rcond full w cov"],
  ["tensordot", "axes"],
  ["cross", "axisa axisb axisc axis"],

  // Editing and indices
  ["append delete insert arraySplit concat slidingWindowView", "axis"],
  ["permuteDims", "axes"],
  ["trimZeros", "trim axis"],
  ["choose", "mode"],
  ["block columnStack unstack applyAlongAxis meshgrid fromfunction"],
  ["put", "mode", "mutates"],
  ["fillDiagonal", "wrap", "mutates"],
  ["putAlongAxis copyto", "", "mutates"],
  ["logspace", "num endpoint base dtype"],
  ["geomspace", "num endpoint dtype"],
  ["frombuffer", "dtype count offset"],
  ["indices", "dtype sparse"],
  ["trilIndices triuIndices", "k m"],
  ["ravelMultiIndex", "mode order"],
  ["unravelIndex", "order"],
  ["canCast", "casting"],
  ["broadcastShapes finfo iinfo promoteTypes sharesMemory"],

  // Conveniences
  ["mgrid ogrid r_ c_ resize ndindex ndenumerate diagIndicesFrom maskIndices applyOverAxes piecewise vectorize"],
  ["place putmask", "", "mutates"],
  ["ediff1d", "toEnd toBegin"],
  ["rollaxis", "start"],
  ["trilIndicesFrom triuIndicesFrom", "k"],
  ["asfortranarray asarrayChkfinite", "dtype"],
  ["require", "dtype requirements"],
  ["fromiter fromstring", "dtype count"],
  ["spacing i0 bitwiseInvert bitwiseLeftShift bitwiseRightShift matvec vecmat", "", "out"],
  ["isreal iscomplex isrealobj iscomplexobj sortComplex arrayEquiv mayShareMemory einsumPath"],
  ["realIfClose", "tol"],
  ["isdtype issubdtype commonType minScalarType uniqueValues uniqueCounts uniqueInverse uniqueAll"],
  ["histogramBinEdges", "bins range weights"],
  ["poly polyadd polysub polymul polydiv"],
  ["array2string", "maxLineWidth precision suppressSmall separator prefix"],
  ["arrayStr arrayRepr", "maxLineWidth precision suppressSmall"],
  ["binaryRepr", "width"],
  ["baseRepr", "base padding"],
];

const SCIENTIFIC_NAMESPACES = {
  image: [
    ["correlate2d", "mode"],
    ["resize", "method preserveAspectRatio antialias"],
  ],
  signal: [
    ["lfilter sosfilt", "axis zi"],
    ["lfilterZi sosfiltZi firwin"],
    ["filtfilt", "axis padtype padlen method irlen"],
    ["sosfiltfilt", "axis padtype padlen"],
    ["butter", "btype analog output fs"],
    ["freqz", "a worN whole"],
    ["freqzSos sosfreqz", "worN whole fs"],
    ["getWindow", "fftbins"],
    ["welch", "fs window nperseg noverlap nfft detrend returnOnesided scaling axis average"],
    ["spectrogram", "fs window nperseg noverlap nfft detrend returnOnesided scaling axis mode"],
    ["periodogram", "fs window nfft detrend returnOnesided scaling axis"],
    ["hilbert", "N axis"],
    ["resample", "t axis window domain"],
    ["resamplePoly", "axis window padtype cval"],
    ["fftconvolve", "mode axes"],
    ["detrend", "axis type bp"],
    ["savgolFilter", "deriv delta axis mode cval"],
    ["savgolCoeffs", "deriv delta pos use"],
    ["findPeaks", "height threshold distance prominence width wlen relHeight plateauSize"],
    ["peakProminences", "wlen"],
    ["peakWidths", "relHeight prominenceData wlen"],
  ],
  linalg: [
    ["cholesky det slogdet inv solve eig eigvals svdvals matrixPower multiDot matrixNorm vectorNorm"],
    ["eigh eigvalsh", "UPLO"],
    ["svd", "fullMatrices computeUv hermitian"],
    ["qr", "mode"],
    ["lstsq", "rcond"],
    ["pinv", "rcond hermitian"],
    ["matrixRank", "tol hermitian"],
    ["norm", "ord axis keepdims"],
    ["cond", "p"],
    ["cross diagonal matmul matrixTranspose outer trace vecdot"],
    ["tensordot tensorsolve", "axes"],
    ["tensorinv", "ind"],
  ],
  emath: [["sqrt log log2 log10 logn power arcsin arccos arctanh"]],
  testing: [
    ["assertAllclose", "rtol atol equalNan errMsg verbose"],
    ["assertArrayEqual assertEqual assertArrayLess", "errMsg verbose"],
    ["assertArrayAlmostEqual assertAlmostEqual", "decimal errMsg verbose"],
    ["assertApproxEqual", "significant errMsg verbose"],
    ["assertArrayAlmostEqualNulp", "nulp"],
    ["assertArrayMaxUlp", "maxulp dtype"],
  ],
  fft: [
    ["fft ifft rfft irfft hfft ihfft", "n axis norm"],
    ["fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn", "s axes norm"],
    ["fftfreq rfftfreq", "d"],
    ["fftshift ifftshift", "axes"],
  ],
  ndimage: [
    ["correlate convolve", "output mode cval origin"],
    ["correlate1d convolve1d uniformFilter1d minimumFilter1d maximumFilter1d", "axis output mode cval origin"],
    ["gaussianFilter", "order output mode cval truncate"],
    ["gaussianFilter1d", "axis order output mode cval truncate"],
    ["uniformFilter", "size output mode cval origin"],
    ["medianFilter minimumFilter maximumFilter", "size footprint output mode cval origin"],
    ["sobel", "axis output mode cval"],
    ["mapCoordinates shift zoom", "output order mode cval prefilter"],
    ["affineTransform", "offset outputShape output order mode cval prefilter"],
    ["rotate", "axes reshape output order mode cval prefilter"],
    ["splineFilter", "order output mode"],
    ["splineFilter1d", "order axis output mode"],
    ["binaryErosion binaryDilation", "structure iterations mask output borderValue origin bruteForce"],
    ["binaryOpening binaryClosing", "structure iterations output origin mask borderValue bruteForce"],
    ["generateBinaryStructure"],
    ["label", "structure output"],
    ["distanceTransformEdt", "sampling returnDistances returnIndices"],
  ],
};

const NAMESPACES = {
  special: [
    ["erf erfc erfinv erfcinv ndtri lgamma digamma dawsn expint fresnelCos fresnelSin spence", "", "out"],
    ["besselI0 besselI0e besselI1 besselI1e besselK0 besselK0e besselK1 besselK1e", "", "out"],
    ["besselJ0 besselJ1 besselY0 besselY1", "", "out"],
    ["gamma gammaln gammainc gammaincc gammaincinv gammainccinv", "", "out"],
    ["beta betaln betainc betaincc betaincinv betainccinv", "", "out"],
    ["ndtr logNdtr stdtr stdtrit chdtr chdtrc chdtri fdtr fdtrc fdtri", "", "out"],
  ],
  nn: [
    ["sigmoid logSigmoid softplus softsign relu relu6 elu selu", "", "out"],
    ["leakyRelu", "alpha", "out"],
    ["gelu", "approximate", "out"],
    ["swish", "beta", "out"],
    ["softmax logSoftmax", "axis", "out"],
    ["conv1d conv2d", "bias stride padding dilation groups"],
    ["convTranspose1d convTranspose2d", "bias stride padding outputPadding groups dilation"],
    ["maxPool2d", "stride padding dilation ceilMode"],
    ["avgPool2d", "stride padding ceilMode countIncludePad"],
    ["adaptiveAvgPool2d scaledDotProductAttention"],
    ["layerNorm", "weight bias eps"],
    ["rmsNorm", "weight eps"],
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
        mutates: words(flags).includes("mutates"),
      },
    ]),
  );
}

function signatures(rows, namespaces) {
  const nested = Object.entries(namespaces).flatMap(([namespace, inner]) => entries(inner, `${namespace}.`));
  return new Map([...entries(rows), ...nested]);
}

/** The functions that the GPU runs, by and large. */
export const CORE_SIGNATURES = signatures(ROWS, NAMESPACES);

/** By the name under `np`, such as "sum" or "nn.relu". */
export const SIGNATURES = new Map([...CORE_SIGNATURES, ...signatures(SCIENTIFIC_ROWS, SCIENTIFIC_NAMESPACES)]);
