// The functions whose arguments a case cannot hold, in terms of ones that it can.
import * as np from "numlane";

/** Each has a twin in tests/oracle/families/callbacks.py. */
const CALLBACKS = {
  total: (x) => x.sum(),
  sorted: (x) => np.sort(x),
  table: (x) => x.get(":, None").mul(x),
  ends: (x) => x.get([0, -1]),
  weighted: (...indices) => indices.reduce((total, index) => total.mul(10).add(index)),
  diagonal: (i, j) => i.eq(j),
  sum: np.sum,
  negative: np.negative,
  upper: np.triu,
  larger: Math.max,
  both: (a, b) => [a + b, a - b],
  dot: np.dot,
};

/** Has an assertion give whether it holds. */
const holding =
  (assertion) =>
  (...args) => {
    try {
      assertion(...args);
      return true;
    } catch (error) {
      if (error.name === "AssertionError") return false;
      throw error;
    }
  };

function vectorize(name, ...args) {
  const options = args.at(-1) instanceof np.NdArray ? {} : args.pop();
  return np.vectorize(CALLBACKS[name], options)(...args);
}

export const ADAPTERS = {
  // The properties are listed after the peaks in the order of their names, and the gain becomes an array.
  "signal.findPeaks": (...args) => {
    const [peaks, properties] = np.signal.findPeaks(...args);
    const names = Object.keys(properties).sort();
    return [peaks, ...names.map((name) => properties[name])];
  },
  "signal.butter": (...args) => {
    const filter = np.signal.butter(...args);
    return Array.isArray(filter) ? filter.map((part) => np.asarray(part)) : filter;
  },
  ...Object.fromEntries(Object.entries(np.testing).map(([name, fn]) => [`testing.${name}`, holding(fn)])),
  vectorize,
  applyOverAxes: (name, ...rest) => np.applyOverAxes(CALLBACKS[name], ...rest),
  piecewise: (x, conditions, pieces) =>
    np.piecewise(
      x,
      conditions,
      pieces.map((piece) => CALLBACKS[piece] ?? piece),
    ),
  maskIndices: (n, name, k) => np.maskIndices(n, CALLBACKS[name], k),
  ndindex: (shape) => [...np.ndindex(shape)],
  ndenumerate: (a) => [...np.ndenumerate(a)],
  einsumPath: (...args) => np.einsumPath(...args)[0],
  mayShareMemory: (a, first, second) => {
    // The answer depends on the strides.
    const inOrder = a.copy();
    return np.mayShareMemory(inOrder.get(first), inOrder.get(second));
  },
  applyAlongAxis: (name, ...rest) => np.applyAlongAxis(CALLBACKS[name], ...rest),
  fromfunction: (name, ...rest) => np.fromfunction(CALLBACKS[name], ...rest),
  frombuffer: (bytes, ...rest) => np.frombuffer(bytes.toTypedArray().slice().buffer, ...rest),
  sharesMemory: (a, first, second) => np.sharesMemory(a.get(first), a.get(second)),
};
