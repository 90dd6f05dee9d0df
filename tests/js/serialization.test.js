// JSON, and crossing to a worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertThrows, DTYPES, LONG, Refusal, ramp, typeOf } from "./support/arrays.js";
import { askWorker } from "./support/platform.js";

function awkwardArrays() {
  const floats = np.array([
    [NaN, Infinity, -Infinity],
    [-0, 0.1, 5e-324],
  ]);
  return [
    ...DTYPES.flatMap((dtype) => [floats.astype(dtype), np.ones([], dtype), np.zeros([2, 0, 3], dtype)]),
    floats,
    floats.T.get("::-1"),
    np.broadcastTo(floats, [2, 2, 3]),
    np.array([2n ** 63n - 1n, -(2n ** 63n)]),
    np.array([2n ** 64n - 1n]),
    np.array([np.complex(NaN, -0), np.complex(-Infinity, 0.1)]),
    ramp(LONG).sqrt(),
  ];
}

const contents = (a) => [typeOf(a), a.shape, [...a.toTypedArray()]];

test("JSON round-trips every dtype and value, and weakness", () => {
  const arrays = awkwardArrays();
  const revived = JSON.parse(JSON.stringify(arrays)).map((json) => np.fromJSON(json));
  assert.deepEqual(revived.map(contents), arrays.map(contents));
});

test("JSON whose shape or dtype does not fit its data is refused", () => {
  const json = ramp(4).toJSON();
  for (const change of [{ shape: [5] }, { shape: [-4] }, { shape: undefined }, { dtype: "float33" }]) {
    assertThrows(() => np.fromJSON({ ...json, ...change }), Refusal, /fromJSON/);
  }
});

test("a transferable is a snapshot, and leaves its array usable", () => {
  for (const a of [ramp(3), ramp(LONG)]) {
    const expected = contents(a);
    const message = a.toTransferable();
    const buffers = Object.values(message).map((value) => value?.buffer ?? value);
    const moved = structuredClone(message, { transfer: buffers.filter((value) => value instanceof ArrayBuffer) });
    assert.deepEqual(contents(a), expected);
    a.set(0, 9);
    assert.deepEqual(contents(np.fromTransferable(moved)), expected);
  }
});

test("arrays cross to a worker and back", async () => {
  const arrays = awkwardArrays();
  const answers = await askWorker(
    "transpose",
    arrays.map((a) => a.toTransferable()),
  );
  assert.deepEqual(
    answers.map((answer) => contents(np.fromTransferable(answer).T)),
    arrays.map(contents),
  );
});
