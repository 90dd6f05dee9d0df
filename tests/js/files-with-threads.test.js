// Starting threads replaces the wasm instance with one whose memory is shared, which browsers treat differently.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { LONG } from "./support/arrays.js";

function throughEveryFormat(a) {
  return [
    np.load(np.save(a)),
    np.load(np.savez({ a })).a,
    np.load(np.savezCompressed({ a })).a,
    np.loadSafetensors(np.saveSafetensors({ a })).a,
    np.loadtxt(np.savetxt(a)),
    np.loadTable(np.savetxt(a, { fmt: "%s,é", header: "a,b", comments: "" })).a,
    np.loadtxt(np.savetxt(a, { header: "größe" }), { converters: Number }),
  ];
}

test("generators carry on, and files work, once threads have started", async () => {
  const expected = np.random.defaultRng(3).normal(0, 1, [2, LONG]).toArray();
  const rng = np.random.defaultRng(3);
  for (const row of expected) {
    for (const loaded of throughEveryFormat(rng.normal(0, 1, LONG))) assert.deepEqual(loaded.toArray(), row);
    assert.deepEqual([...np.toImageData(np.ones([40, 40])).data.subarray(-4)], [1, 1, 1, 255]);
    await np.enableThreads(2);
  }
  // Only Node and an isolated page can share memory.
  assert.equal(np.runtime().threads, typeof SharedArrayBuffer === "function" ? 2 : 1);
});
