// Captures the wasm calls that primitives make, as a script of words that src/bindings/script.rs can run again.

import { range } from "../core/layout.js";
import { SCRIPT_CALLS } from "../generated/tables.js";
import { begin, currentMessage } from "../runtime/message.js";
import { withStandIn } from "../runtime/wasm.js";

const ARGUMENTS = 5;
/** The third argument is also stored as a float, because a reduction's `ddof` is one. */
const float = new Float64Array(1);

/** Records the wasm calls that `body` makes, without making them. */
function capture(body: () => void): number[] {
  const script: number[] = [];
  const note =
    (code: number) =>
    (...args: number[]): number => {
      const [message, stage] = currentMessage();
      // Only for reductions: any other third argument may be an address, which must appear in just one word.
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
 * Captures the script of `body`, which takes the address of each base. It runs twice, with different bases. The words
 * that differ are the addresses, so this file need not know the format of any message.
 */
export function scriptOf(body: (addressOf: (base: number) => number) => void): Script {
  const STEP = 64;
  const [words, moved] = [0, STEP].map((step) => capture(() => body((base) => step * (base + 1))));
  const addresses = words.flatMap((word, i) =>
    moved[i] === word ? [] : [i, ((moved[i] - word) | 0) / STEP - 1, word],
  );
  return { words, addresses };
}
