import * as np from "numlane";

/** Ways to hold the same values with other strides. Each takes a contiguous array of one or more axes. */
export const LAYOUTS = {
  contiguous: (a) => a,
  transposed: (a) => np.ascontiguousarray(a.T).T,
  reversed: (a) => np.flip(np.ascontiguousarray(np.flip(a))),
  stepped: (a) => np.stack([np.flip(a), a], -1).get("..., 1"),
  // Rows that are contiguous in themselves but have gaps between them, and start off any vector boundary.
  padded: (a) => np.concatenate([a.get("..., -1:"), a], -1).get("..., 1:"),
};
