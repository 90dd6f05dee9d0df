/** The exports that NumPy has no answer for, by the file that tests them. */
export const TESTED_ELSEWHERE = {
  "array-spec.test.js": ["ArraySpec"],
  "calls.test.js": ["NdArray"],
  "dispatch.test.js": ["dispatch.register", "dispatch.registerGlobal", "dispatch.forTypes", "dispatch.extensible"],
  "grad.test.js": ["grad", "valueAndGrad"],
  "indexing.test.js": ["slice"],
  "literals.test.js": ["complex", "config"],
  "memory.test.js": ["scope", "keep", "memory"],
  "random-brightness.test.js": ["image.randomBrightness", "image.statelessRandomBrightness"],
  "serialization.test.js": ["fromJSON", "fromTransferable"],
  "threads.test.js": ["enableThreads", "runtime"],
  "without-gpu.test.js": ["gpu.init", "gpu.idle", "offload"],
};
