// A generator's state, and the one way in which kernels draw from it.

import type { Primitive } from "../core/bind.js";
import { bind } from "../core/bind.js";
import { addressOfArray, addressToFill } from "../core/call.js";
import { fromValues } from "../core/convert.js";
import { type Type, UINT32 } from "../core/dtype.js";
import type { Recorder } from "../core/interceptor.js";
import { recorder, samplesOf } from "../core/interceptor.js";
import { callKernel, linkWithoutRule, requireValues } from "../core/kernel-call.js";
import { Layout, range } from "../core/layout.js";
import { materializeAll } from "../core/materialize.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { epoch, mappingSince } from "../core/tracing.js";
import { text } from "../generated/random-bytes.js";
import { begin, reserve } from "../runtime/message.js";
import { SideModule } from "../runtime/side-module.js";
import { SMALL_BYTES } from "../runtime/slabs.js";
import { check, floats, words } from "../runtime/wasm.js";

type Kernel = (...args: number[]) => number;
/** Each is a row of distributions.ts, and of the table of that name in Rust. */
export type Distribution =
  | "uniform"
  | "normal"
  | "lognormal"
  | "exponential"
  | "gamma"
  | "beta"
  | "chisquare"
  | "noncentralChisquare"
  | "f"
  | "noncentralF"
  | "standardT"
  | "standardCauchy"
  | "laplace"
  | "gumbel"
  | "logistic"
  | "rayleigh"
  | "pareto"
  | "power"
  | "weibull"
  | "triangular"
  | "vonmises"
  | "wald"
  | "binomial"
  | "negativeBinomial"
  | "poisson"
  | "geometric"
  | "logseries"
  | "zipf"
  | "hypergeometric";
/** These also have a `float32` kernel. */
export type Standard = "uniform" | "normal" | "exponential" | "inverseExponential" | "gamma";
type Vectors = "dirichlet" | "multinomial" | "multivariateHypergeometric";
type Positions = "permutation" | "distinct" | "weighted";
export type Drawing = Distribution | Standard | `${Standard}Single` | "integers" | Vectors | Positions;

export const kernels = new SideModule<Record<Drawing | "seed" | "squareRoot", Kernel>>(text);

/** The size in words of Rust's `Pcg64`, which is the first field of its `Draw`. */
const STATE_WORDS = 10;
const PARAMETERS = 3;
const DRAW_BYTES = 4 * (STATE_WORDS + 2 + 2 * PARAMETERS);

function readState(address: number): number[] {
  const state: number[] = [];
  for (let i = 0; i < STATE_WORDS; i++) state.push(words[(address >>> 2) + i]);
  return state;
}

function firstState(entropy: readonly number[]): number[] {
  const isLong = 4 * entropy.length > SMALL_BYTES;
  let address = 0;
  callKernel("defaultRng", isLong ? [fromValues(entropy, Layout.of([entropy.length]), UINT32)] : [], [], (array) => {
    address = reserve(4 * STATE_WORDS);
    const start = isLong ? array : reserve(4 * entropy.length);
    if (!isLong) for (let i = 0; i < entropy.length; i++) words[(start >> 2) + i] = entropy[i];
    return kernels.run((module) => module.seed(address, start, entropy.length));
  });
  return readState(address);
}

/** The cost of drawing one number, in additions. Only these distributions are cheap enough to drop and draw again. */
const COSTS: Partial<Record<Drawing, number>> = {
  uniform: 8,
  uniformSingle: 8,
  integers: 12,
  normal: 24,
  normalSingle: 24,
  exponential: 24,
  exponentialSingle: 24,
  lognormal: 60,
};

export interface Request {
  kernel: Drawing;
  layout: Layout;
  type: Type;
  /** Up to three numbers, or contiguous arrays of eight-byte elements, which are repeated to fill the result. */
  parameters?: readonly Operand[];
  /** The kernel's further arguments. */
  settings?: readonly number[];
  /** Builds the error message for the position of the first bad parameter. */
  explain?: (fault: number) => string;
}

interface Draw {
  readonly kernel: Drawing;
  readonly state: readonly number[];
  readonly settings: readonly number[];
  /** Set by running the draw: the kernel's error code, and the state afterwards. */
  fault: number;
  after: readonly number[];
}

/** Its inputs are the distribution's parameters. */
const DRAW: Primitive<Draw> = {
  run(parameters, draw, out) {
    materializeAll(parameters);
    begin();
    const address = reserve(DRAW_BYTES + 8 * PARAMETERS);
    const fields = (address >>> 2) + STATE_WORDS;
    for (let i = 0; i < PARAMETERS; i++) {
      const parameter = parameters[i] ?? 0;
      const start = typeof parameter === "number" ? address + DRAW_BYTES + 8 * i : addressOfArray(parameter);
      if (typeof parameter === "number") floats[start >>> 3] = parameter;
      words[fields + 2 + 2 * i] = start;
      words[fields + 3 + 2 * i] = typeof parameter === "number" ? 1 : parameter.layout.size;
    }
    const target = addressToFill(out.buffer);
    words[fields] = target;
    words[fields + 1] = out.layout.size;
    for (let i = 0; i < STATE_WORDS; i++) words[(address >>> 2) + i] = draw.state[i];
    draw.fault = check(kernels.run((module) => module[draw.kernel](address, ...draw.settings)));
    draw.after = readState(address);
  },
  cost: (_, { kernel }) => COSTS[kernel] ?? Number.POSITIVE_INFINITY,
};

/** What NumPy's `SeedSequence` keeps, from which it seeds children. */
interface Lineage {
  readonly entropy: readonly number[];
  /** Which child it is, at each generation. */
  readonly key: readonly number[];
  children: number;
}

/** The seed is padded to this many words before the key is appended, so that no child's words equal a short seed's. */
const POOL_WORDS = 4;

/** A call draws from a draft of the state, which is committed only if the call succeeds. */
export class Stream {
  private draft: readonly number[];

  private constructor(
    private state: readonly number[],
    private lineage: Lineage,
    private readonly epoch: number,
  ) {
    this.draft = state;
  }

  /** `madeAt` is the stream's epoch, which tells whether it was made outside the current `vmap` or recording. */
  static seeded(entropy: readonly number[], madeAt = epoch): Stream {
    return new Stream(firstState(entropy), { entropy, key: [], children: 0 }, madeAt);
  }

  /** Reseeds in place, so that recordings which draw from this stream use the new seed. */
  reseed(entropy: readonly number[]): void {
    ({ state: this.state, lineage: this.lineage } = Stream.seeded(entropy));
  }

  /** Children depend on the seed and on how many came before them, and not on what has been drawn. */
  spawn(count: number): Stream[] {
    if (this.epoch < mappingSince || (recorder && this.epoch < recorder.epoch))
      throw new TypeError("every sample or replay would get the same generators; spawn outside vmap and compile");
    const { entropy, key, children } = this.lineage;
    const padding = range(POOL_WORDS).slice(entropy.length).fill(0);
    const streams = range(count).map((i) => {
      const lineage = { entropy, key: [...key, children + i], children: 0 };
      return new Stream(firstState(entropy.concat(padding, lineage.key)), lineage, epoch);
    });
    this.lineage.children += count;
    return streams;
  }

  /** Discards the draft. A call may be retried, so each attempt starts with this. */
  rewound(): this {
    this.draft = this.state;
    return this;
  }

  commit<T>(result: T): T {
    this.state = this.draft;
    return result;
  }

  /** Records the draw, so that each replay draws new numbers. */
  private drawLater(request: Request, recorder: Recorder): NdArray {
    const make = (parameters: readonly Operand[]): NdArray =>
      this.commit(this.rewound().draw({ ...request, parameters }));
    const rewind = (): (() => void) => {
      const { state } = this;
      return () => {
        this.state = state;
      };
    };
    recorder.changes(this, rewind);
    return recorder.fresh(request.parameters ?? [], [request.layout, request.type], make);
  }

  draw(request: Request): NdArray {
    const { kernel, layout, type, parameters = [], settings = [], explain } = request;
    if (this.epoch < mappingSince || samplesOf(parameters))
      throw new TypeError("a draw inside vmap would be the same for every sample; draw outside it, and map over that");
    if (recorder && this.epoch < recorder.epoch) {
      const result = this.drawLater(request, recorder);
      linkWithoutRule(kernel, parameters, [result]);
      return result;
    }
    // The draw cannot be deferred, because the state after it is needed now.
    for (const parameter of parameters) if (typeof parameter !== "number") requireValues(parameter);
    const draw: Draw = { kernel, state: this.draft, settings, fault: 0, after: this.draft };
    const result = bind(DRAW, parameters, draw, layout, type);
    if (draw.fault > 0) throw new RangeError(explain?.(draw.fault - 1));
    this.draft = draw.after;
    linkWithoutRule(kernel, parameters, [result]);
    return result;
  }
}
