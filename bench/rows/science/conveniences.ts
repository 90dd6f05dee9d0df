import { bool, f64, i32 } from "../input.js";
import type { Calls } from "../row.js";
import type { Choose } from "./size.js";

export function convenienceCalls(choose: Choose): Calls {
  const side = choose(9, 447);
  const n = side * side;
  const shape = [side, side];
  const [vector, short, matrix] = [f64([n]), f64([side]), f64(shape)];
  const terms = f64([choose(5, 201)], [0.5, 1]);
  const modes = ["linear_ramp", "maximum", "mean", "median"];
  return [
    ...modes.map((mode): Calls[number] => [`pad:${mode}`, matrix, 3, mode]),
    ["resize", f64([7]), shape],
    ["place putmask", matrix, bool(shape), short],
    ["ediff1d spacing i0 isreal iscomplex sortComplex asarrayChkfinite", vector],
    ["asfortranarray trilIndicesFrom triuIndicesFrom diagIndicesFrom", matrix],
    ["rollaxis", matrix, 1],
    ["arrayEquiv", matrix, short],
    ["uniqueValues uniqueCounts uniqueInverse uniqueAll", i32([n], [0, side])],
    ["histogramBinEdges", vector],
    ["polyadd polysub", vector, short],
    ["polymul", terms, terms],
    ["polydiv", terms, f64([3], [0.9, 1])],
    ["poly", f64([choose(5, 51)], [0.5, 1])],
    ["matvec", matrix, short],
    ["vecmat", short, matrix],
    ["linalg.tensorinv", f64(choose([2, 3, 6], [10, 10, 100]))],
    ["linalg.tensorsolve", f64(choose([2, 3, 6], [10, 10, 100])), f64(choose([2, 3], [10, 10]))],
    ["applyOverAxes", (a: { sum(axis: number): unknown }, axis: number) => a.sum(axis), matrix, [0, 1]],
  ];
}
