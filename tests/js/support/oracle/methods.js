import * as np from "numlane";

function set(a, ...rest) {
  a.set(...rest);
  return a;
}

const at =
  (method) =>
  (a, ...rest) =>
    a.at(...rest.slice(0, -1))[method](rest.at(-1));

/** The methods that have cases of their own, as functions. */
export const METHODS = {
  toString: String,
  get: (a, ...index) => a.get(...index),
  set,
  "at.set": at("set"),
  "at.add": at("add"),
  "at.min": at("min"),
  "at.max": at("max"),
  // The cases come in layouts with gaps too, which only a view of the same size takes.
  view: (a, dtype) => (np.zeros(0, dtype).itemsize === a.itemsize ? a : a.copy()).view(dtype),
  tobytes: (a, order) => np.asarray(a.tobytes(order)),
  byteswap: (a) => np.asarray(a.byteswap().tobytes()),
};
