// An app's own device has only the limits and features that the app asked for.
import { test } from "node:test";
import { assertOnGpu, onGpu, ownDevice, requireGpu } from "./support/devices.js";
import { testLimits } from "./support/limits.js";

const device = await ownDevice();
await requireGpu({ device });
testLimits(device.limits.maxStorageBufferBindingSize);

test("float16 needs no optional feature, and rounds at each step", () => {
  return assertOnGpu(onGpu([2048, 1], "float16").add(1).add(1), "float16", [2048, 3]);
});
