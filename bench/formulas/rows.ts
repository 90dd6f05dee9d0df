// Formulas, each with the chain of methods that does the same.
import type { NdArray } from "numlane";
import * as np from "numlane";

export type Inputs = Record<"x" | "y" | "z", NdArray> & { time: number };

export const ROWS: Record<string, [formula: string, chain: (inputs: Inputs) => NdArray]> = {
  "One operation": ["x + y", ({ x, y }) => x.add(y)],
  Lorenz: ["x * (28 - z) - y", ({ x, y, z }) => x.mul(np.subtract(28, z)).sub(y)],
  Gaussian: [
    "1.2 * np.exp(-((x - 0.3) / 0.12) ** 2) / np.sqrt(2 * np.pi)",
    ({ x }) =>
      x
        .sub(0.3)
        .div(0.12)
        .pow(2)
        .neg()
        .exp()
        .mul(1.2)
        .div(Math.sqrt(2 * Math.PI)),
  ],
  "A changing number": ["x + time * (y - z)", ({ x, y, z, time }) => x.add(y.sub(z).mul(time))],
  Standardize: ["(x - x.mean(axis=0)) / x.std(axis=0)", ({ x }) => x.sub(x.mean({ axis: 0 })).div(x.std({ axis: 0 }))],
  Diffusion: [
    "z[1:-1] += 0.1 * (z[2:] - 2 * z[1:-1] + z[:-2])",
    ({ z }) => {
      z.get("1:-1").assignAdd(z.get("2:").sub(z.get("1:-1").mul(2)).add(z.get(":-2")).mul(0.1));
      return z;
    },
  ],
};
