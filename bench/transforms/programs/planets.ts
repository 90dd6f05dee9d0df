import * as np from "numlane";
import { type Functions, floats, type NdArray, total } from "../program.js";

const dt = 0.002;
const MASSES = [1, 1e-4, 3e-4, 1e-3, 2e-4];
export const calls = 3000;

export function example(): NdArray[] {
  const [radius, position, velocity] = [np.array([1, 1.7, 3, 5]), np.zeros([5, 3]), np.zeros([5, 3])];
  position.set("1:, 0", radius).set("1:, 2", radius.mul(0.05));
  velocity.set("1:, 1", np.divide(1, np.sqrt(radius)));
  return [position, velocity];
}

export function body(np: Functions) {
  const mass = np.array(MASSES);
  return (position: NdArray, velocity: NdArray): [NdArray, NdArray] => {
    const offset = position.get("None, :, :").sub(position.get(":, None, :"));
    const distance = np.where(np.eye(5).gt(0), Infinity, np.sqrt(offset.pow(2).sum(2)));
    const next = velocity.add(
      offset
        .mul(mass.div(distance.pow(3)).get(":, :, None"))
        .sum(1)
        .mul(dt),
    );
    return [position.add(next.mul(dt)), next];
  };
}

export function compiled(): number[] {
  const [next, [position, velocity]] = [body(np), example()];
  const step = np.compile(() => {
    const [moved, sped] = next(position, velocity);
    position.assign(moved);
    velocity.assign(sped);
  });
  for (let i = 0; i < calls; i++) step();
  return [np.abs(position).sum().item(), np.abs(velocity).sum().item()];
}

export function byHand(): number[] {
  const [position, velocity] = example().map(floats);
  for (let step = 0; step < calls; step++) {
    for (let i = 0; i < 5; i++) {
      for (let j = 0; j < 5; j++) {
        if (i === j) continue;
        const x = position[3 * j] - position[3 * i];
        const y = position[3 * j + 1] - position[3 * i + 1];
        const z = position[3 * j + 2] - position[3 * i + 2];
        const square = x * x + y * y + z * z;
        const pull = (MASSES[j] * dt) / (square * Math.sqrt(square));
        velocity[3 * i] += x * pull;
        velocity[3 * i + 1] += y * pull;
        velocity[3 * i + 2] += z * pull;
      }
    }
    for (let k = 0; k < 15; k++) position[k] += velocity[k] * dt;
  }
  return [total(position, Math.abs), total(velocity, Math.abs)];
}
