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
};

export const ADAPTERS = {
  applyAlongAxis: (name, ...rest) => np.applyAlongAxis(CALLBACKS[name], ...rest),
  fromfunction: (name, ...rest) => np.fromfunction(CALLBACKS[name], ...rest),
  frombuffer: (bytes, ...rest) => np.frombuffer(bytes.toTypedArray().slice().buffer, ...rest),
  sharesMemory: (a, first, second) => np.sharesMemory(a.get(first), a.get(second)),
};
