import * as np from "numlane";
import { type Functions, floats, type NdArray } from "../program.js";

const LENGTHS = [1, 0.9, 0.7, 0.5, 0.4, 0.2];
/** The iterations, and the 200 calls that find the target reached. */
export const calls = 1000;
export const example = () => [np.full(6, 0.3), np.array([2.8, 1.2])];

function loop(): NdArray {
  const phase = np.linspace(0, 2 * Math.PI, 200);
  return np.columnStack([np.cos(phase).mul(0.8).add(2), np.sin(phase.mul(2)).mul(0.6).add(1.2)]);
}

export function body(np: Functions) {
  const lengths = np.array(LENGTHS);
  const outward = (parts: NdArray) => np.flip(np.cumsum(np.flip(parts)));
  return (joints: NdArray, target: NdArray): [NdArray, NdArray] => {
    const angles = np.cumsum(joints);
    const [dx, dy] = [lengths.mul(np.cos(angles)), lengths.mul(np.sin(angles))];
    const error = target.sub(np.stack([dx.sum(), dy.sum()]));
    const J = np.stack([outward(dy).neg(), outward(dx)]);
    const step = J.T.matmul(np.linalg.solve(J.matmul(J.T).add(np.eye(2).mul(0.1)), error));
    return [np.clip(joints.add(step), -1.2, 1.2), np.linalg.norm(error)];
  };
}

function summary(iterations: number, poses: NdArray): number[] {
  return [
    iterations,
    np
      .abs(np.diff(poses, { axis: 0 }))
      .sum()
      .item(),
    poses.get(-1).sum().item(),
  ];
}

export function compiled(): number[] {
  const [step, targets, poses] = [np.compile(body(np)), loop(), np.zeros([200, 6])];
  let [[joints], iterations] = [example(), 0];
  for (let i = 0; i < 200; i++) {
    for (let k = 0; k < 20; k++, iterations++) {
      const [next, distance] = step(joints, targets.get(i));
      if (distance.item() < 1e-5) break;
      joints = next;
    }
    poses.set(i, joints);
  }
  return summary(iterations, poses);
}

export function byHand(): number[] {
  const [targets, poses, joints, u, v] = [loop(), np.zeros(1200), np.full(6, 0.3), np.zeros(6), np.zeros(6)].map(
    floats,
  );
  let iterations = 0;
  for (let i = 0; i < 200; i++) {
    for (let k = 0; k < 20; k++, iterations++) {
      for (let j = 0, angle = 0; j < 6; j++) {
        angle += joints[j];
        u[j] = -LENGTHS[j] * Math.sin(angle);
        v[j] = LENGTHS[j] * Math.cos(angle);
      }
      let [a, b, c] = [0.1, 0, 0.1];
      for (let j = 5; j >= 0; j--) {
        u[j] += j < 5 ? u[j + 1] : 0;
        v[j] += j < 5 ? v[j + 1] : 0;
        a += u[j] * u[j];
        b += u[j] * v[j];
        c += v[j] * v[j];
      }
      const [x, y] = [targets[2 * i] - v[0], targets[2 * i + 1] + u[0]];
      if (Math.sqrt(x * x + y * y) < 1e-5) break;
      const [p, q] = [(c * x - b * y) / (a * c - b * b), (a * y - b * x) / (a * c - b * b)];
      for (let j = 0; j < 6; j++) joints[j] = Math.max(-1.2, Math.min(1.2, joints[j] + u[j] * p + v[j] * q));
    }
    poses.set(joints, 6 * i);
  }
  return summary(iterations, np.array(poses).reshape(200, 6));
}
