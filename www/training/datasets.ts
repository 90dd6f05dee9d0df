// Points in the square from -1 to 1, each of one of three classes.

import type { NdArray } from "numlane";
import * as np from "numlane";

export const CLASSES = 3;

export interface Samples {
  /** `[count, 2]`. */
  points: NdArray;
  labels: NdArray;
}

/** Gives x and y from each point's class and from two numbers between 0 and 1. */
type Layout = (labels: NdArray, a: NdArray, b: NdArray) => NdArray[];

const polar = (radius: NdArray, turns: NdArray): NdArray[] => {
  const angle = turns.mul(2 * np.pi);
  return [radius.mul(angle.cos()), radius.mul(angle.sin())];
};

const LAYOUTS = {
  Spirals: (labels, a) => polar(a.sqrt().mul(0.88), a.sqrt().mul(1.1).add(labels.div(CLASSES))),
  Rings: (labels, a, b) => polar(labels.mul(0.31).add(b.mul(0.14)).add(0.12), a),
  Waves: (labels, a, b) => [
    a.mul(1.8).sub(0.9),
    a.mul(14).sin().mul(0.32).add(labels.sub(1).mul(0.48)).add(b.sub(0.5).mul(0.2)),
  ],
} satisfies Record<string, Layout>;

export type DatasetName = keyof typeof LAYOUTS;
export const DATASET_NAMES = Object.keys(LAYOUTS) as DatasetName[];

export function createSamples(name: DatasetName, count: number, seed: number): Samples {
  const rng = np.random.defaultRng(seed);
  const labels = np.arange(count).mod(CLASSES).astype("int32");
  const exact = np.stack(LAYOUTS[name](labels, rng.random(count), rng.random(count)), 1);
  return { points: exact.add(rng.normal(0, 0.035, [count, 2])).astype("float32"), labels };
}
