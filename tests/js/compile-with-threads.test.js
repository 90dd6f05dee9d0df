// Starting threads replaces the wasm instance, and with it all that a compiled function has built there.
import { test } from "node:test";
import * as np from "numlane";
import { assertSameTree, sample } from "./support/transformed.js";

test("compiled functions of every size carry on once threads have started", async () => {
  const fn = (x) =>
    np
      .tanh(x.mul(2).add(np.arange(x.size)))
      .cumsum()
      .get("::500")
      .copy();
  const compiled = np.compile(fn);
  for (const seed of [1, 2]) {
    for (const size of [3, 2000, 200_000]) assertSameTree(compiled(sample([size], seed)), fn(sample([size], seed)));
    await np.enableThreads(2);
  }
});
