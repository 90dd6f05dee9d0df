import { f32, f64, i32 } from "../input.js";
import type { Calls } from "../row.js";
import { ascending, withGaps } from "./arrangements.js";
import type { Choose } from "./size.js";

export function statisticsCalls(choose: Choose): Calls {
  const n = choose(101, 200_001);
  const vector = f64([n]);
  const matrix = f64(choose([9, 11], [401, 499]));
  const gaps = vector.arranged(withGaps);
  const labels = i32([n], [0, choose(20, 1000)]);
  const ids = i32([n], [0, 4 * n]);
  const grid = f64([choose(17, 1001)]).arranged(ascending);
  const side = choose(7, 101);
  const square = f64([side, side]);
  const batch = f64(choose([3, 5, 5], [17, 41, 41]));
  const cube = f64(choose([5, 5, 5], [31, 31, 31]));
  const samples = choose(101, 10_001);
  return [
    ["median ptp countNonzero", vector],
    ["median:strided", vector.strided()],
    ["median:axis ptp:axis", matrix, 0],
    ["quantile", vector, 0.3],
    ["quantile:axis", matrix, 0.3, 1],
    ["percentile", vector, 95],
    ["nansum nanmin nanmax nanargmin nanargmax nanvar nanstd nanmedian nancumsum", gaps],
    ["nansum:axis nanmax:axis nanstd:axis", matrix.arranged(withGaps), 0],
    ["nanprod nancumprod", f64([n], [0.999, 1.001]).arranged(withGaps)],
    ["nanquantile", gaps, 0.3],
    ["nanpercentile", gaps, 95],
    ["cov corrcoef", f64(choose([3, 33], [31, 2001]))],

    ["unique", vector],
    ["unique:labels bincount", labels],
    ["unique:all", labels, true, true, true],
    ["bincount:weights", labels, vector],
    ["intersect1d union1d setdiff1d setxor1d isin", ids, ids],
    ["isin:few", labels, i32([7], [0, 20])],

    ["partition argpartition", vector, Math.floor(n / 2)],
    ["lexsort", [vector, f64([n]).arranged((values) => values.set(values.map((x) => Math.floor(10 * x))))]],
    ["searchsorted", grid, vector],
    ["searchsorted:long", vector.arranged(ascending), vector],
    ["digitize", vector, grid],
    ["histogram", vector, choose(10, 101)],
    ["histogram:float32", f32([n]).strided(), choose(10, 101), [0, 1]],
    ["histogram:edges", vector, grid],
    ["histogram2d", vector, vector, choose(5, 31)],
    ["histogramdd", f64([choose(33, 66_667), 3]), choose(3, 11)],

    ["interp", vector, grid, f64([...grid.shape])],
    ["interp:ascending", vector.arranged(ascending), grid, f64([...grid.shape])],
    ["convolve correlate", f64([choose(101, 50_001)]), f64([choose(5, 31)]), "same"],
    ["convolve:long", f64([choose(33, 3001)]), f64([choose(33, 3001)])],
    ["gradient trapezoid", vector],
    ["gradient:2d", matrix],

    ["polyval", f64([7]), vector],
    ["polyfit", f64([samples]), f64([samples]), 3],
    ["polyder polyint", f64([choose(7, 10_001)])],
    ["roots", f64([choose(5, 41)])],

    ["tensordot", cube, cube],
    ["einsum:matmul", "ij,jk->ik", square, square],
    ["einsum:batch", "bij,bkj->bik", batch, batch],
    ["einsum:chain", "ij,jk,k->i", square, square, f64([side])],
    ["einsum:rows", "ij,ij->i", matrix, matrix],
    ["einsum:trace", "ii->", square],
  ];
}
