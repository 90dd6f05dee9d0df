// The side module in crates/signal.

import { FLOAT32, isComplex, strong, type Type } from "../core/dtype.js";
import { text } from "../generated/signal-bytes.js";
import { SideModule } from "../runtime/side-module.js";

type Kernel = "filter" | "resample" | "maxima" | "spaced" | "bases" | "crossings";

export const kernels = new SideModule<Record<Kernel, (...args: number[]) => number>>(text);

/** The code for a signal's elements, as in crates/signal/src/lib.rs. */
export const kindOf = (type: Type): number => (isComplex(type) ? 2 : strong(type) === FLOAT32 ? 1 : 0);
