import * as np from "numlane";
import { type Functions, floats, type NdArray } from "../program.js";

const dt = 0.01;
export const calls = 600;
export const example = () => [np.array([0.8, 0.6, 0, 0]), np.array([0.1, 0.2, 0.3]), np.array([0.2, 0.1, 9.8])];

function sensors(): NdArray[] {
  const rng = np.random.defaultRng(21);
  const gyro = np.sin(np.outer(np.arange(calls).mul(dt), [1, 0.7, 0.3])).add(rng.normal(0, 0.05, [calls, 3]));
  return [gyro, rng.normal([0, 0, 9.81], 0.4, [calls, 3])];
}

export function body(np: Functions) {
  return (q: NdArray, gyro: NdArray, gravity: NdArray): [NdArray, NdArray] => {
    const [w, x, y, z] = [0, 1, 2, 3].map((i) => q.get(i));
    const zero = np.array(0);
    const K = np.stack([np.stack([zero, z.neg(), y]), np.stack([z, zero, x.neg()]), np.stack([y.neg(), x, zero])]);
    const R = np
      .eye(3)
      .add(K.mul(w.mul(2)))
      .add(K.mul(2).matmul(K));
    const omega = gyro.add(np.cross(gravity.div(np.linalg.norm(gravity)), R.get(2)).mul(2));
    const turn = np.concatenate([
      np.dot(q.get("1:"), omega).neg().get("None"),
      w.mul(omega).add(np.cross(q.get("1:"), omega)),
    ]);
    const next = q.add(turn.mul(0.5 * dt));
    return [next.div(np.linalg.norm(next)), np.arccos(np.clip(R.get(2).get(2), -1, 1))];
  };
}

export function compiled(): number[] {
  const [step, [gyro, gravity]] = [np.compile(body(np)), sensors()];
  let [q, tilts] = [np.array([1, 0, 0, 0]), 0];
  for (let i = 0; i < calls; i++) {
    const [next, tilt] = step(q, gyro.get(i), gravity.get(i));
    [q, tilts] = [next, tilts + tilt.item()];
  }
  return [tilts / calls, q.item(0), q.item(3)];
}

export function byHand(): number[] {
  const [gyro, g] = sensors().map(floats);
  const [q, row, omega, turn] = [4, 3, 3, 4].map((length) => new Float64Array(length));
  let tilts = 0;
  q[0] = 1;
  for (let at = 0; at < g.length; at += 3) {
    row[0] = 2 * (q[1] * q[3] - q[0] * q[2]);
    row[1] = 2 * (q[2] * q[3] + q[0] * q[1]);
    row[2] = 1 - 2 * (q[1] * q[1] + q[2] * q[2]);
    const scale = 2 / Math.sqrt(g[at] ** 2 + g[at + 1] ** 2 + g[at + 2] ** 2);
    for (let j = 0; j < 3; j++)
      omega[j] =
        gyro[at + j] + scale * (g[at + ((j + 1) % 3)] * row[(j + 2) % 3] - g[at + ((j + 2) % 3)] * row[(j + 1) % 3]);
    turn[0] = -(q[1] * omega[0] + q[2] * omega[1] + q[3] * omega[2]);
    for (let j = 0; j < 3; j++)
      turn[1 + j] =
        q[0] * omega[j] + q[1 + ((j + 1) % 3)] * omega[(j + 2) % 3] - q[1 + ((j + 2) % 3)] * omega[(j + 1) % 3];
    for (let j = 0; j < 4; j++) q[j] += 0.5 * dt * turn[j];
    const length = Math.sqrt(q[0] ** 2 + q[1] ** 2 + q[2] ** 2 + q[3] ** 2);
    for (let j = 0; j < 4; j++) q[j] /= length;
    tilts += Math.acos(Math.max(-1, Math.min(1, row[2])));
  }
  return [tilts / calls, q[0], q[3]];
}
