import { f32, f64 } from "../input.js";
import { type Calls, inNamespace } from "../row.js";
import { positiveDefinite } from "./arrangements.js";
import type { Choose } from "./size.js";

export function linalgCalls(choose: Choose): Calls {
  const random = (...shape: number[]) => f64(shape, [-1, 1]);
  const definite = (...shape: number[]) => random(...shape).arranged(positiveDefinite);
  const n = choose(5, 201);
  // The iterative factorizations cost ten to twenty times as much as the direct ones.
  const m = choose(5, 101);
  const tall = random(choose(11, 301), choose(4, 67));
  const stack = definite(choose(7, 2001), 3, 3);
  const calls: Calls = [
    ["inv slogdet", random(n, n)],
    ["det cholesky", definite(n, n)],
    ["solve", random(n, n), random(n)],
    ["solve:matrix", random(n, n), random(n, n)],
    ["inv:strided", random(n, n).strided()],
    ["inv:float32", f32([n, n], [-1, 1]).arranged(positiveDefinite)],
    ["inv:stack det:stack cholesky:stack eigh:stack", stack],
    ["matrixPower", definite(n, n), 5],
    ["multiDot", [random(n, n), random(n, n), random(n, 3)]],
    ["qr", random(n, n)],
    ["qr:tall pinv", tall],
    ["lstsq", tall, random(tall.shape[0] ?? 0, 2)],
    ["svd", random(m, m), true],
    ["svd:tall", tall, false],
    ["svdvals cond matrixRank", random(m, m)],
    ["eig eigvals", random(choose(5, 61), choose(5, 61))],
    ["eigh eigvalsh eig:real eigvals:real", definite(m, m)],
    ["norm matrixNorm vectorNorm", random(choose(5, 501), choose(5, 501))],
    ["norm:rows", random(choose(5, 501), choose(5, 501)), 2, 1],
    ["norm:1", random(choose(25, 250_001)), 1],
  ];
  return calls.map(([names, ...args]) => [inNamespace("linalg", names), ...args]);
}
