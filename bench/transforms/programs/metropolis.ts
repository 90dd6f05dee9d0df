import * as np from "numlane";
import { type Functions, floats, type NdArray } from "../program.js";

export const calls = 5000;
export const example = () => [np.zeros(3), np.array(-90), np.array([1, -1, 0.5]), np.array(0.5)];

function problem() {
  const [rng, t] = [np.random.defaultRng(3), np.linspace(-1, 1, 12)];
  const design = np.stack([np.ones(12), t, t.pow(2)], 1);
  return { rng, design, observed: design.matmul(np.array([1, -2, 0.5])).add(rng.normal(0, 0.3, 12)) };
}

function densityIn(np: Functions): (w: NdArray) => NdArray {
  const given = problem();
  const [design, observed] = [given.design, given.observed].map((array) => np.array(array.toArray()));
  return (w) => observed.sub(design.matmul(w)).pow(2).sum().div(-0.18).sub(np.dot(w, w).div(20));
}

export function body(np: Functions) {
  const logDensity = densityIn(np);
  return (w: NdArray, current: NdArray, jump: NdArray, chance: NdArray): [NdArray, NdArray, NdArray] => {
    const proposal = w.add(jump.mul(0.15));
    const proposed = logDensity(proposal);
    const accepts = np.log(chance).lt(proposed.sub(current));
    return [np.where(accepts, proposal, w), np.where(accepts, proposed, current), accepts];
  };
}

const summary = (accepted: number, samples: NdArray) => [accepted, samples.mean().item(), samples.std(0).sum().item()];

export function compiled(): number[] {
  const [next, { rng }, samples, w, accepted] = [body(np), problem(), np.zeros([calls, 3]), np.zeros(3), np.zeros([])];
  const current = densityIn(np)(w);
  const step = np.compile(() => {
    const [moved, density, accepts] = next(w, current, rng.standardNormal(3), rng.random());
    w.assign(moved);
    current.assign(density);
    accepted.assignAdd(accepts);
  });
  for (let i = 0; i < calls; i++) {
    step();
    samples.set(i, w);
  }
  return summary(accepted.item(), samples);
}

/** JavaScript has no generator with this stream, so the program by hand is given its random numbers. */
let draws: Float64Array | undefined;

export function byHand(): number[] {
  const given = problem();
  draws ??= Float64Array.from({ length: 4 * calls }, (_, i) =>
    (i % 4 < 3 ? given.rng.standardNormal() : given.rng.random()).item(),
  );
  const [design, observed, samples, w, proposal] = [
    given.design,
    given.observed,
    np.zeros(3 * calls),
    np.zeros(3),
    np.zeros(3),
  ].map(floats);
  const logDensity = (v: Float64Array) => {
    let sum = 0;
    for (let i = 0; i < 12; i++)
      sum += (observed[i] - design[3 * i] * v[0] - design[3 * i + 1] * v[1] - design[3 * i + 2] * v[2]) ** 2;
    return -sum / 0.18 - (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / 20;
  };
  let [current, accepted] = [logDensity(w), 0];
  for (let i = 0; i < calls; i++) {
    for (let j = 0; j < 3; j++) proposal[j] = w[j] + 0.15 * draws[4 * i + j];
    const proposed = logDensity(proposal);
    if (Math.log(draws[4 * i + 3]) < proposed - current) {
      w.set(proposal);
      current = proposed;
      accepted++;
    }
    for (let j = 0; j < 3; j++) samples[3 * i + j] = w[j];
  }
  return summary(accepted, np.array(samples).reshape(calls, 3));
}
