// jax-js behind numlane's names, so that a loop body is written once. Under `jit` this layer runs only for the trace.
import { defaultDevice, init, numpy as jnp, nn } from "@jax-js/jax";
import type { NdArray } from "numlane";
import { member } from "../libraries/library.js";
import type { Functions } from "./program.js";

await init("wasm");
defaultDevice("wasm");

type Fn = (...args: unknown[]) => jnp.Array;

const RENAMED: Record<string, string> = {
  sub: "subtract",
  mul: "multiply",
  div: "divide",
  neg: "negative",
  pow: "power",
  gt: "greater",
  lt: "less",
};

/** Its calls consume their arguments unless given a `ref`. */
export function unwrapped(value: unknown): unknown {
  return Array.isArray(value) ? value.map(unwrapped) : ((value as { jax?: jnp.Array } | null)?.jax?.ref ?? value);
}

function sliceItem(item: string): number | null | number[] {
  if (item === "None") return null;
  const [start, stop] = item.split(":");
  return stop === undefined ? Number(start) : stop ? [Number(start), Number(stop)] : start ? [Number(start)] : [];
}

const float64 = { dtype: jnp.float64 };
const OWN: Record<string, unknown> = {
  array: (values: number[]) => jnp.array(values, float64),
  eye: (n: number) => jnp.eye(n, n, float64),
  get: (a: jnp.Array, index: unknown) => a.slice(...(String(index).split(", ").map(sliceItem) as never[])),
  pow: (a: jnp.Array, power: number) => Array.from({ length: power - 1 }, () => a.ref).reduce((x, y) => x.mul(y), a),
  relu: nn.relu,
};

function named(name: string): Fn {
  const fn = (OWN[name] ?? member(jnp, RENAMED[name] ?? name)) as Fn;
  return (...args) => wrapped(fn(...args.map(unwrapped))) as never;
}

export function wrapped(jax: jnp.Array): NdArray {
  const methods: ProxyHandler<object> = {
    get: (_, name: string, self) =>
      name === "jax" ? jax : name === "T" ? named("transpose")(self) : named(name).bind(undefined, self),
  };
  return new Proxy({}, methods) as NdArray;
}

const namespace = (prefix: string): object =>
  new Proxy({}, { get: (_, name: string) => (name === "linalg" ? namespace("linalg.") : named(prefix + name)) });

export const functions = namespace("") as Functions;

export function toJax(array: NdArray): jnp.Array {
  return jnp.array(array.toTypedArray() as Float64Array<ArrayBuffer>, {
    shape: [...array.shape],
    dtype: array.dtype as jnp.DType,
  });
}
