// Wasm that an app ships only if it uses it. It is compiled on first use, and runs in the core's memory.

import { declaringMemory, decode } from "./binary.js";
import { compile } from "./engine.js";
import { heap, linked, memory, OutOfMemory, refreshViews } from "./wasm.js";

/** `Functions` are the module's exports. They take addresses and lengths, and report errors as the core's do. */
export class SideModule<Functions> {
  private compiled: WebAssembly.Module | undefined = undefined;
  private shared = false;
  /** Keyed weakly by the core's instance, so that a replaced core can be collected along with its memory. */
  private readonly instances = new WeakMap<object, Functions & { starved(): number }>();

  constructor(private readonly text: string) {}

  private start(): Functions & { starved(): number } {
    const shared = !(heap() instanceof ArrayBuffer);
    if (!this.compiled || shared !== this.shared) {
      this.compiled = compile(declaringMemory(decode(this.text), shared));
      this.shared = shared;
    }
    const imports = { core: linked, env: { memory: memory as WebAssembly.Memory } };
    const functions = new WebAssembly.Instance(this.compiled, imports).exports as Functions & { starved(): number };
    this.instances.set(linked, functions);
    return functions;
  }

  /** Gives the answer of `call`, for `check` or `finish`. */
  run(call: (functions: Functions) => number): number {
    const functions = this.instances.get(linked) ?? this.start();
    try {
      return call(functions);
    } catch (error) {
      // Libraries trap when an allocation fails, which leaves the instance's stack unusable.
      this.instances.delete(linked);
      refreshViews();
      throw functions.starved() ? new OutOfMemory() : error;
    }
  }
}
