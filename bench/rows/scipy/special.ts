import { f32, f64 } from "../input.js";
import type { Calls } from "../row.js";
import type { Choose } from "../science/size.js";

export function specialCalls(choose: Choose): Calls {
  const n = choose(81, 19_997);
  const probability = f64([n], [0.001, 0.999]);
  const [shape, other] = [f64([n], [0.6, 30]), f64([n], [2, 50])];
  return [
    ["special.gamma", shape],
    ["special.beta special.betaln", shape, other],
    ["special.ndtr special.logNdtr", f64([n], [-8, 5])],
    ["special.gammainc special.gammaincc", 7.5, shape],
    ["special.gammaincinv special.chdtri special.stdtrit", shape, probability],
    ["special.betainc special.betaincc special.betaincinv special.fdtri", 3.5, other, probability],
    ["special.stdtr", 17, f64([n], [-6, 6])],
    ["special.stdtr:float32", 17, f32([n], [-6, 6])],
    ["special.chdtrc", 5, shape.strided()],
    ["special.fdtrc", 3, 41, f64([n], [0, 9])],
    ["special.dawsn special.spence", shape],
  ];
}
