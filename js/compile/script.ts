// The calls into wasm that some primitives make, kept as words that src/bindings/script.rs runs again.

import { range } from "../core/layout.js";
import { SCRIPT_CALLS } from "../generated/tables.js";
import { begin, currentMessage } from "../runtime/message.js";
import { withStandIn } from "../runtime/wasm.js";

const ARGUMENTS = 5;
/** The third argument is also kept as a float, which is what `ddof` is. */
const float = new Float64Array(1);

/** Notes the calls that `body` makes, in place of making them. */
function capture(body: () => void): number[] {
  const script: number[] = [];
  const note =
    (code: number) =>
    (...args: number[]): number => {
      const [message, stage] = currentMessage();
      // An address among the arguments must differ in one word alone.
      float[0] = SCRIPT_CALLS[code].startsWith("reduce") ? args[2] : 0;
      script.push(code, ...range(ARGUMENTS).map((i) => args[i] | 0), ...new Int32Array(float.buffer));
      script.push(message.length, ...message, stage.length, ...stage);
      // Gaps on the stage must be the same in both captures.
      stage.fill(0);
      begin();
      return 0;
    };
  begin();
  withStandIn(Object.fromEntries(SCRIPT_CALLS.map((name, code) => [name, note(code)])), body);
  return script;
}

export interface Script {
  readonly words: readonly number[];
  /** Three numbers for each word that is an address: its position, the number of its base, and its distance from that. */
  readonly addresses: readonly number[];
}

/**
 * The script of `body`, which takes the address of each base. It is captured twice, with the bases moved in between, so the
 * words that differ are the addresses, and nothing here need know what a message holds.
 */
export function scriptOf(body: (addressOf: (base: number) => number) => void): Script {
  const STEP = 64;
  const [words, moved] = [0, STEP].map((step) => capture(() => body((base) => step * (base + 1))));
  const addresses = words.flatMap((word, i) =>
    moved[i] === word ? [] : [i, ((moved[i] - word) | 0) / STEP - 1, word],
  );
  return { words, addresses };
}
