// Runs a seeded random program, and records everything that it can observe.
// The library comes as an argument, because a page's worker cannot import it by name.

const DTYPES = ["float32", "float32", "float32", "float64", "int32", "uint8", "float16", "int64", "bool", "complex64"];
const UNARY = "negative abs sqrt exp sin tanh log1p floor square sign isnan".split(" ");
const BINARY = "add add subtract multiply multiply divide maximum minimum mod power less bitwiseXor".split(" ");
const REDUCTIONS = "sum sum mean max var argmin any prod logsumexp".split(" ");
const LITERALS = [2, 3, -1, 0.1, 0.5, 1.75, 3n, true];
const SLOTS = 8;
const STEPS = 60;

/** A linear congruential generator, read from its high bits. */
function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** A hash of an array's bits. All NaNs count as one, since wasm leaves their sign and payload open. */
function fingerprint(a) {
  const elements = a.toTypedArray();
  if (/float|complex/.test(a.dtype)) {
    for (let i = 0; i < elements.length; i++) if (Number.isNaN(elements[i])) elements[i] = NaN;
  }
  const bytes = new Uint8Array(elements.buffer);
  let hash = 0;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193) ^ (hash >>> 15);
  return `${a.dtype}${a.weak ? "*" : ""}[${a.shape}] ${hash}`;
}

/**
 * Every array broadcasts to `[side, side]`, so most steps are valid. Those that are not must fail in the same way.
 * @returns {string[]} What each step saw, and then each array that is left.
 */
export function runProgram(np, seed, side) {
  const below = generator(seed);
  const pick = (choices) => choices[below(choices.length)];

  function fresh() {
    const values = new Float32Array(side * side);
    for (let i = 0; i < values.length; i++) values[i] = below(4096) / 700 - 2;
    return np.array(values).reshape(side, side).astype(pick(DTYPES));
  }

  const slots = Array.from({ length: SLOTS }, fresh);
  const any = () => pick(slots);
  const operand = () => (below(3) === 0 ? pick(LITERALS) : any());
  const store = (a) => void slots.splice(below(SLOTS), 1, a);
  const unary = (a) => np[pick(UNARY)](a);
  const binary = (a) => np[pick(BINARY)](a, operand());
  const view = (a) => pick([a.T, np.flip(a, below(2)), a.get("-1:"), a.get(":, :1"), np.broadcastTo(a, [side, side])]);
  const chain = () => Array.from({ length: 1 + below(6) }).reduce((a) => pick([unary, binary, binary, view])(a), any());

  const steps = {
    fresh: () => store(fresh()),
    unary: () => store(unary(any())),
    binary: () => store(binary(any())),
    chain: () => store(chain()),
    multiplyAdd: () => store(any().mul(operand()).add(any())),
    reuse() {
      const shared = chain();
      store(shared.mul(shared).add(shared.T));
    },
    where: () => store(np.where(any().gt(0.5), operand(), any())),
    cast: () => store(chain().astype(pick(DTYPES))),
    view: () => store(view(any())),
    reduce: () => store(np[pick(REDUCTIONS)](chain(), { axis: pick([0, 1, null]), keepdims: true })),
    whole: () => store(pick([(a) => a.cumsum(0), (a) => np.sort(a, 1), (a) => a.matmul(a.T)])(any())),
    set: () => void any().set(pick(["0", ":, -1", "::2, ::3", "-1, -1"]), pick(LITERALS)),
    shift() {
      const a = any();
      a.set("1:", binary(a).get(":-1"));
    },
    mask() {
      const a = any();
      a.set(a.gt(1), 0);
    },
    assign: () => void any()[pick(["assign", "assignAdd", "assignMul"])](operand()),
    out: () => void np[pick(BINARY)](any(), operand(), { out: any() }),
    dispose() {
      const slot = below(SLOTS);
      const old = slots[slot];
      slots[slot] = binary(old);
      old.dispose();
    },
    scope: () => store(np.scope(() => binary(chain()))),
    compute: () => void any().compute(),
    item: () => fingerprint(any().get(-1, 0)),
    read: () => fingerprint(any()),
  };

  const trace = [];
  for (let i = 0; i < STEPS; i++) {
    const name = pick(Object.keys(steps));
    try {
      trace.push(`${name} ${steps[name]() ?? "ok"}`);
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
      trace.push(`${name} ${error}`);
    }
  }
  return [...trace, ...slots.map(fingerprint)];
}
