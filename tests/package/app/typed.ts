import * as np from "numlane";

export const total: np.NdArray = np.zeros([2, 3], "float32").add(1).sum(0);

// @ts-expect-error There is no such dtype.
np.zeros([2, 3], "float33");
