import * as np from "numlane";

const a = np.linspace(0, 1, 256 * 256).astype("float32");
const matrix = a.reshape(256, 256);

// The same calls run on several threads, where the page allows.
console.log("Threads:", await np.enableThreads());
const inWasm = matrix.matmul(matrix.T).sqrt();
show(inWasm, "In wasm");

// On the GPU they are queued, and cpu() brings the result back.
if (await np.gpu.init()) {
  const there = matrix.gpu();
  const onGpu = await there.matmul(there.T).sqrt().cpu();
  console.log("The GPU agrees:", np.allclose(onGpu, inWasm, 1e-4));
} else {
  console.log("This browser offers no WebGPU adapter.");
}
console.log(np.runtime());
