import * as np from "numlane";
import { type Functions, floats, type NdArray } from "../program.js";

const steps = 4000;
export const calls = steps - 1;

function model() {
  const rng = np.random.defaultRng(22);
  const chances = [rng.random([8, 8]).add(np.eye(8).mul(4)), rng.random([8, 12]).pow(3)];
  const [logA, logB] = chances.map((table) => np.log(table.div(table.sum(1, { keepdims: true }))));
  const observed = rng.integers(0, 12, steps);
  return { logA, logB, observed, start: logB.get(":", observed.item(0)).sub(Math.log(8)) };
}

export const example = () => [model().start, model().logB.get(":", 3)];

export function body(np: Functions) {
  const logA = np.array(model().logA.toArray());
  return (best: NdArray, emitted: NdArray): [NdArray, NdArray] => {
    const scores = best.get(":, None").add(logA);
    return [scores.max(0).add(emitted), scores.argmax(0)];
  };
}

function summary({ logB, observed }: ReturnType<typeof model>, best: NdArray, path: NdArray): number[] {
  return [best.max().item(), logB.get(path, observed).sum().item(), np.countNonzero(np.diff(path)).item()];
}

export function compiled(): number[] {
  const [next, given, back, path] = [body(np), model(), np.zeros([steps, 8], "int64"), np.zeros(steps, "int64")];
  const { logB, observed, start: best } = given;
  const step = np.compile((emitted: NdArray, row: NdArray) => {
    const [scores, choices] = next(best, emitted);
    best.assign(scores);
    row.assign(choices);
  });
  for (let t = 1; t < steps; t++) step(logB.get(":", observed.item(t)), back.get(t));
  path.set(-1, np.argmax(best));
  for (let t = steps - 1; t > 0; t--) path.set(t - 1, back.item(t, path.item(t)));
  return summary(given, best, path);
}

export function byHand(): number[] {
  const given = model();
  const [logA, logB, observed] = [given.logA, given.logB, given.observed.astype("float64")].map(floats);
  const [best, next, back, path] = [
    floats(given.start),
    new Float64Array(8),
    new Int32Array(8 * steps),
    new Int32Array(steps),
  ];
  for (let t = 1; t < steps; t++) {
    for (let j = 0; j < 8; j++) {
      let most = -Infinity;
      for (let i = 0; i < 8; i++) {
        if (best[i] + logA[8 * i + j] <= most) continue;
        most = best[i] + logA[8 * i + j];
        back[8 * t + j] = i;
      }
      next[j] = most + logB[12 * j + observed[t]];
    }
    best.set(next);
  }
  path[steps - 1] = best.indexOf(Math.max(...best));
  for (let t = steps - 1; t > 0; t--) path[t - 1] = back[8 * t + path[t]];
  return summary(given, np.array(best), np.array(path));
}
