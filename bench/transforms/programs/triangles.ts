import * as np from "numlane";
import { type Functions, floats, type NdArray } from "../program.js";

export const calls = 1500;
const mesh = () => np.random.defaultRng(2).random([calls, 3, 3]);
export const example = () => [mesh().get(0)];

export function body(np: Functions) {
  const light = np.array([1, 2, 2]).div(3);
  return (corners: NdArray): [NdArray, NdArray, NdArray] => {
    const normal = np.cross(corners.get(1).sub(corners.get(0)), corners.get(2).sub(corners.get(0)));
    const length = np.linalg.norm(normal);
    return [length.div(2), np.maximum(np.dot(normal.div(length), light), 0), corners.mean(0).mul(length.div(2))];
  };
}

export function compiled(): number[] {
  const [measure, triangles, sums] = [body(np), mesh(), [np.zeros([]), np.zeros([]), np.zeros(3)]];
  const step = np.compile((corners: NdArray) => {
    for (const [i, term] of measure(corners).entries()) sums[i].assignAdd(term);
  });
  for (let i = 0; i < calls; i++) step(triangles.get(i));
  const [area, lit, centre] = sums;
  return [area.item(), lit.item(), centre.div(area).sum().item()];
}

export function byHand(): number[] {
  const [p, u, v, centre] = [mesh(), np.zeros(3), np.zeros(3), np.zeros(3)].map(floats);
  let [area, lit] = [0, 0];
  for (let at = 0; at < p.length; at += 9) {
    for (let j = 0; j < 3; j++) {
      u[j] = p[at + 3 + j] - p[at + j];
      v[j] = p[at + 6 + j] - p[at + j];
    }
    const [x, y, z] = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    const length = Math.sqrt(x * x + y * y + z * z);
    lit += Math.max(0, (x + 2 * y + 2 * z) / (3 * length));
    area += length / 2;
    for (let j = 0; j < 3; j++) centre[j] += ((p[at + j] + p[at + 3 + j] + p[at + 6 + j]) * length) / 6;
  }
  return [area, lit, (centre[0] + centre[1] + centre[2]) / area];
}
