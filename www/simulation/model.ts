// The Gray–Scott model: chemical v feeds on chemical u, and both spread. The same code runs on every back end.

import type { NdArray } from "numlane";
import * as np from "numlane";

export interface Dish {
  u: NdArray;
  v: NdArray;
}

export interface Rates {
  /** How fast u is topped up. */
  feed: number;
  /** How fast v is removed, beyond that. */
  kill: number;
}

const SPREAD_OF_U = 0.21;
const SPREAD_OF_V = 0.105;

/** How far each cell is below its four neighbours, on a grid that wraps round. */
function laplacian(field: NdArray): NdArray {
  const ring = np.pad(field, 1, "wrap");
  const vertical = ring.get(":-2, 1:-1").add(ring.get("2:, 1:-1"));
  const horizontal = ring.get("1:-1, :-2").add(ring.get("1:-1, 2:"));
  return vertical.add(horizontal).sub(field.mul(4));
}

export function step({ u, v }: Dish, { feed, kill }: Rates): Dish {
  const eaten = u.mul(v).mul(v);
  const fed = np.subtract(1, u).mul(feed);
  const removed = v.mul(feed + kill);
  return {
    u: u.add(laplacian(u).mul(SPREAD_OF_U)).sub(eaten).add(fed).compute(),
    // The floor keeps v from fading into subnormal numbers, which processors are slow at.
    v: v.add(laplacian(v).mul(SPREAD_OF_V)).add(eaten).sub(removed).maximum(1e-9).compute(),
  };
}

/** Adds a drop of v, at a place from 0 to 1 across and down. */
export function drip({ u, v }: Dish, x: number, y: number): Dish {
  const [height = 0, width = 0] = u.shape;
  const down = np.arange(height).sub(y * height);
  const across = np.arange(width).sub(x * width);
  const inside = down.reshape(-1, 1).square().add(across.square()).lt(36);
  return { u: np.where(inside, 0.5, u), v: np.where(inside, 0.25, v) };
}

/** A dish with the same scatter of drops each time. */
export function createDish(height: number, width: number): Dish {
  const cell = 8;
  const chance = np.random.defaultRng(3).random([height / cell, width / cell]);
  const drops = chance.lt(0.025).repeat(cell, 0).repeat(cell, 1).astype("float32");
  return { u: np.subtract(1, drops.mul(0.5)), v: drops.mul(0.25) };
}
