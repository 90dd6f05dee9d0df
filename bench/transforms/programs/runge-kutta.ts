import * as np from "numlane";
import type { Functions, NdArray } from "../program.js";

const h = 0.01;
export const calls = 4000;
export const example = () => [np.array([2, 0]), np.array(0)];

export function body(np: Functions) {
  const slope = (t: NdArray, y: NdArray) => {
    const [x, v] = [y.get(0), y.get(1)];
    return np.stack([v, x.mul(x).neg().add(1).mul(1.5).mul(v).sub(x).add(np.cos(t).mul(0.3))]);
  };
  return (y: NdArray, t: NdArray): [NdArray, NdArray] => {
    const k1 = slope(t, y);
    const k2 = slope(t.add(h / 2), y.add(k1.mul(h / 2)));
    const k3 = slope(t.add(h / 2), y.add(k2.mul(h / 2)));
    const k4 = slope(t.add(h), y.add(k3.mul(h)));
    return [
      y.add(
        k1
          .add(k2.mul(2))
          .add(k3.mul(2))
          .add(k4)
          .mul(h / 6),
      ),
      t.add(h),
    ];
  };
}

export function compiled(): number[] {
  const step = np.compile(body(np));
  let [y, t] = example();
  for (let i = 0; i < calls; i++) [y, t] = step(y, t);
  return [y.item(0), y.item(1)];
}

export function byHand(): number[] {
  const [y, z, k1, k2, k3, k4] = [0, 0, 0, 0, 0, 0].map(() => new Float64Array(2));
  const slope = (t: number, from: Float64Array, by: number, out: Float64Array) => {
    for (let j = 0; j < 2; j++) z[j] = y[j] + from[j] * by;
    out[0] = z[1];
    out[1] = 1.5 * (1 - z[0] * z[0]) * z[1] - z[0] + 0.3 * Math.cos(t);
  };
  y[0] = 2;
  for (let i = 0; i < calls; i++) {
    slope(i * h, y, 0, k1);
    slope(i * h + h / 2, k1, h / 2, k2);
    slope(i * h + h / 2, k2, h / 2, k3);
    slope(i * h + h, k3, h, k4);
    for (let j = 0; j < 2; j++) y[j] += ((k1[j] + 2 * k2[j] + 2 * k3[j] + k4[j]) * h) / 6;
  }
  return [y[0], y[1]];
}
