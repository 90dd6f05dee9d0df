// Times a program's loop body under jax-js's `jit`. The rest of the program is left out, in jax-js's favour.
import { jit, type numpy as jnp } from "@jax-js/jax";
import * as np from "numlane";
import { functions, toJax, unwrapped, wrapped } from "./jax-js.js";
import type { Program } from "./program.js";

/** Gives a run, which ends with a check of the body's first result against numlane's. */
export function jitted({ body, example, calls }: Program): () => number[] {
  const [step, args] = [body(functions), example().map(toJax)];
  const compiled = jit((...traced: jnp.Array[]) => unwrapped(step(...(traced.map(wrapped) as never[]))) as jnp.Array[]);
  const [expected] = body(np)(...(example() as never[]));
  const call = () => compiled(...args.map((arg) => arg.ref));
  return () => {
    for (let i = 1; i < calls; i++) for (const result of call()) result.dataSync();
    if (!np.allclose(call()[0].dataSync() as Float64Array, expected.ravel(), { rtol: 1e-5 }))
      throw new Error("it disagrees");
    return [calls];
  };
}
