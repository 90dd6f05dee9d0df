// The device that numlane asks for has the adapter's own limits.
import { requireGpu } from "./support/devices.js";
import { testLimits } from "./support/limits.js";

await requireGpu();
testLimits((await navigator.gpu.requestAdapter()).limits.maxStorageBufferBindingSize);
