// Complex arrays as pairs of real ones, and decompositions as results that have one right value.
import * as np from "numlane";

export const complexOf = (re, im) => im.mul(np.complex(0, 1)).add(re);
export const partsOf = (y) => (y.dtype.startsWith("complex") ? [y.real, y.imag] : [y]);

const firstRow = (m) => m.get("..., :1, :");
const leveled = (vectors) => vectors.mul(np.conj(firstRow(vectors)));

/** What does not depend on the sign or phase of each vector, or on the columns that only complete a basis. */
export const WITHOUT_PHASES = {
  "linalg.eigh": ([values, vectors]) => [values, leveled(vectors)],
  "linalg.svd": ([whole, s, vh]) => {
    const kept = `:${s.shape.at(-1)}`;
    const u = whole.get("...", kept);
    return [leveled(u), s, vh.get("...", kept, ":").mul(firstRow(u).mT)];
  },
  "linalg.qr": (results) => {
    const [r, q] = [results].flat().reverse();
    const signs = np.sign(np.diagonal(r, 0, -2, -1).real);
    const upper = r.mul(signs.get("..., None"));
    return q ? [q.mul(signs.get("..., None, :")), upper] : upper;
  },
  "linalg.lstsq": ([x, residuals, , s]) => [x, residuals, s],
};
