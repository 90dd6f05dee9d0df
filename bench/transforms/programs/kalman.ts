import * as np from "numlane";
import { type Functions, floats, type NdArray, total } from "../program.js";

export const calls = 2000;
export const example = () => [np.zeros(4), np.eye(4), np.array([0.5, 1])];
const measure = () => np.cumsum(np.random.defaultRng(1).normal(0.1, 0.5, [calls, 2]), 0);

function model(np: Functions): NdArray[] {
  return [
    np.eye(4).add(
      np.array([
        [0, 0, 0.1, 0],
        [0, 0, 0, 0.1],
        [0, 0, 0, 0],
        [0, 0, 0, 0],
      ]),
    ),
    np.eye(4).get(":2"),
    np.eye(4).mul(0.01),
    np.eye(2).mul(0.25),
  ];
}

export function body(np: Functions) {
  const [F, H, Q, R] = model(np);
  return (x: NdArray, P: NdArray, z: NdArray): [NdArray, NdArray] => {
    x = F.matmul(x);
    P = F.matmul(P).matmul(F.T).add(Q);
    const K = P.matmul(H.T).matmul(np.linalg.inv(H.matmul(P).matmul(H.T).add(R)));
    return [x.add(K.matmul(z.sub(H.matmul(x)))), np.eye(4).sub(K.matmul(H)).matmul(P)];
  };
}

export function compiled(): number[] {
  const [step, measured, track] = [np.compile(body(np)), measure(), np.zeros([calls, 4])];
  let [x, P] = example();
  for (let i = 0; i < calls; i++) {
    [x, P] = step(x, P, measured.get(i));
    track.set(i, x);
  }
  return [track.sum().item(), np.trace(P).item()];
}

/** Sets `out` to the product of an `m` by `k` matrix and a `k` by `n` one. */
function multiply(a: Float64Array, b: Float64Array, out: Float64Array, m: number, k: number, n: number): void {
  for (let i = 0; i < m; i++) {
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let l = 0; l < k; l++) sum += a[i * k + l] * b[l * n + j];
      out[i * n + j] = sum;
    }
  }
}

export function byHand(): number[] {
  const matrices = model(np);
  const [F, H, Q, R, Ft, Ht, measured] = [...matrices, matrices[0].T, matrices[1].T, measure()].map(floats);
  const [x, P, A, B, K, S] = [np.zeros(4), ...[4, 4, 4, 4, 2].map((n) => np.eye(n))].map(floats);
  const track = new Float64Array(4 * calls);
  for (let i = 0; i < calls; i++) {
    multiply(F, x, A, 4, 4, 1);
    for (let j = 0; j < 4; j++) x[j] = A[j];
    multiply(F, P, A, 4, 4, 4);
    multiply(A, Ft, P, 4, 4, 4);
    for (let j = 0; j < 16; j++) P[j] += Q[j];
    multiply(P, Ht, A, 4, 4, 2);
    multiply(H, A, B, 2, 4, 2);
    for (let j = 0; j < 4; j++) B[j] += R[j];
    const determinant = B[0] * B[3] - B[1] * B[2];
    S[0] = B[3] / determinant;
    S[1] = -B[1] / determinant;
    S[2] = -B[2] / determinant;
    S[3] = B[0] / determinant;
    multiply(A, S, K, 4, 2, 2);
    multiply(H, x, A, 2, 4, 1);
    for (let j = 0; j < 2; j++) A[j] = measured[2 * i + j] - A[j];
    multiply(K, A, B, 4, 2, 1);
    for (let j = 0; j < 4; j++) track[4 * i + j] = x[j] += B[j];
    multiply(K, H, A, 4, 2, 4);
    for (let j = 0; j < 16; j++) A[j] = +(j % 5 === 0) - A[j];
    multiply(A, P, B, 4, 4, 4);
    P.set(B);
  }
  return [total(track), P[0] + P[5] + P[10] + P[15]];
}
