// Networks of torch.nn that free nothing, in one synchronous loop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "../support/in-child.js";

/** Gives the growth of the memory in use, garbage aside, over the later steps. */
async function run(np, { url, mode }) {
  const torch = await import(url);
  const { nn, optim } = torch;
  const model = new nn.Sequential(new nn.Linear(64, 256), new nn.BatchNorm1d(256), new nn.GELU(), new nn.Dropout(0.1));
  model.append(new nn.Linear(256, 10)).train(mode !== "inference");
  const optimizer = new optim.AdamW(model.parameters());
  const [x, y] = [
    torch
      .arange(32 * 64)
      .sin()
      .view(32, 64),
    torch.fromNumpy(np.arange(32).mod(10).astype("int64")),
  ];
  const train = (batch) => {
    optimizer.zeroGrad();
    const loss = nn.functional.crossEntropy(model.forward(batch), y);
    loss.backward();
    nn.utils.clipGradNorm_(model.parameters(), 1);
    optimizer.step();
    return loss;
  };
  const steps = {
    training: train,
    "compiled training": torch.compile(train),
    inference: (batch) => model.forward(batch),
  };
  const [early, late] = [2000, 3000].map((count) => {
    for (let i = 0; i < count; i++) steps[mode](x).sum().item();
    globalThis.gc();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  });
  return late - early;
}

for (const mode of ["training", "compiled training", "inference"]) {
  test(`5,000 steps of ${mode} keep memory flat`, () => {
    const input = { url: import.meta.resolve("numlane/torch"), mode };
    const { output: growth, peakBytes } = inChild(run, { input, flags: ["--expose-gc"] });
    // One hidden layer kept from each of the later steps would be 98 MB.
    assert.ok(growth < 10e6, `memory grew by ${growth} bytes`);
    assert.ok(peakBytes < 1e9, `the process held ${peakBytes} bytes`);
  });
}
