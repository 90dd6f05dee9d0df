// The same work, in float64, for numlane and for plain JavaScript.

import type { NdArray } from "numlane";
import * as np from "numlane";
import * as plain from "./plain.js";

export interface Task {
  name: string;
  size: string;
  /** The number of random values in each input. */
  lengths: number[];
  /** Whether those values are real and imaginary parts in turn. */
  complex?: boolean;
  numlane(...inputs: NdArray[]): NdArray;
  /** Does what needs doing only once, which is not timed, and gives the work itself. */
  plain(...inputs: Float64Array[]): () => Float64Array | number;
}

const MILLION = 1_000_000;
const SIDE = 256;
const POINTS = 2 ** 16;

const room = (length: number): Float64Array => new Float64Array(length);

function multiplyAdd(size: string, length: number): Task {
  return {
    name: "a × b + c",
    size,
    lengths: [length, length, length],
    numlane: (a, b, c) => a.mul(b).add(c),
    plain(a, b, c) {
      const out = room(length);
      return () => plain.multiplyAdd(a, b, c, out);
    },
  };
}

export const TASKS: Task[] = [
  multiplyAdd("a million values", MILLION),
  {
    name: "Sum",
    size: "a million values",
    lengths: [MILLION],
    numlane: (a) => a.sum(),
    plain: (a) => () => plain.sum(a),
  },
  {
    name: "exp(−x) sin(20x)",
    size: "a million values",
    lengths: [MILLION],
    numlane: (x) => x.neg().exp().mul(x.mul(20).sin()),
    plain(x) {
      const out = room(MILLION);
      return () => plain.dampedWave(x, out);
    },
  },
  {
    name: "Softmax",
    size: "1,000 rows of 1,000",
    lengths: [MILLION],
    numlane: (a) => np.nn.softmax(a.reshape(-1, 1000)),
    plain(a) {
      const out = room(MILLION);
      return () => plain.softmax(a, 1000, out);
    },
  },
  {
    name: "Matrix product",
    size: `${SIDE} × ${SIDE}`,
    lengths: [SIDE * SIDE, SIDE * SIDE],
    numlane: (a, b) => a.reshape(SIDE, SIDE).matmul(b.reshape(SIDE, SIDE)),
    plain(a, b) {
      const [transposed, out] = [room(a.length), room(a.length)];
      return () => plain.matmul(a, b, SIDE, transposed, out);
    },
  },
  {
    name: "Sort",
    size: "200,000 values",
    lengths: [200_000],
    numlane: (a) => np.sort(a),
    plain(a) {
      const out = room(a.length);
      return () => plain.sort(a, out);
    },
  },
  {
    name: "Fourier transform",
    size: "65,536 complex values",
    lengths: [2 * POINTS],
    complex: true,
    numlane: (z) => np.fft.fft(z),
    plain(z) {
      const [plan, out] = [plain.planFft(POINTS), room(z.length)];
      return () => plain.fft(z, plan, out);
    },
  },
  multiplyAdd("12 values", 12),
];
