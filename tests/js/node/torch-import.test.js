import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";

test("importing numlane/torch changes nothing in np", async () => {
  const observe = () => [
    Object.getOwnPropertyDescriptors(np.NdArray.prototype),
    np.config({}),
    JSON.stringify(np.arange(3).repeat(2).div(2)),
  ];
  const before = observe();
  await import("numlane/torch");
  assert.deepEqual(observe(), before);
});
