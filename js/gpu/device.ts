import { ASSEMBLE } from "../core/assemble.js";
import type { Primitive } from "../core/bind.js";
import type { DeviceKernel } from "../core/device.js";
import { FLOAT32 } from "../core/dtype.js";
import type { Buffer, Node } from "../core/graph.js";
import { MATMUL, SORT } from "../core/kernels.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import type { Operation } from "../core/operation.js";
import { GATHER, pickedBy } from "../core/picking.js";
import { REDUCE, SCAN } from "../core/reduce.js";
import { STEP } from "../core/step.js";
import { Call, launch, plainKernel, wholeResult } from "./call.js";
import { checkedStep, failIf, guard } from "./checks.js";
import { bincount, countPoints, edgesOver } from "./counting.js";
import type { Engine } from "./engine.js";
import { reduce, scan } from "./folds.js";
import { transform } from "./fourier.js";
import { Nursery } from "./nursery.js";
import { search, sort } from "./order.js";
import { gather, scatter } from "./picking.js";
import { multiply } from "./products.js";
import type { Gpu } from "./remote.js";
import { runWithFolds } from "./rows.js";
import { assemble, step } from "./steps.js";
import { write } from "./updates.js";
import { windowKernels } from "./windows.js";

/** A kernel binds its output and the flags for faults, besides what it reads. */
const OTHER_BINDINGS = 2;

const UNIFORMS = plainKernel<readonly number[]>(
  () => 8,
  (call, _, keys, out) =>
    call
      .output(out)
      .put(...keys)
      .run("uniforms"),
);

function run(gpu: Gpu, buffer: Buffer, node: Node): void {
  const { kernel, inputs, parameters, layout } = node;
  const out = wholeResult(buffer);
  if (node.hasRun) gpu.nursery.noteReplay(buffer);
  gpu.engine.rehearsal?.compute(layout.size * (kernel.fuses ? node.cost : kernel.cost(inputs, parameters, layout)));
  gpu.nursery.holding(() => {
    const step = node as Node<Operation>;
    if (!kernel.fuses) kernel.run(inputs, parameters, out);
    else if (!runWithFolds(gpu, step, out)) new Call(gpu).step(step, 1).output(out).run("evaluate");
  });
}

/** The device that the primitives hand GPU arrays to. */
export function createGpu(engine: Engine): Gpu {
  const [kernels, nursery] = [new Map<unknown, DeviceKernel>(), new Nursery(engine)];
  const gpu: Gpu = {
    engine,
    nursery,
    waitingFolds: [],
    maxInputs: engine.bindings - OTHER_BINDINGS,
    recentResults: nursery.recent,
    kernels,
    run: (...args) => run(gpu, ...args),
    keepRecipe(buffer) {
      nursery.keepRecipe(buffer);
      nursery.trim();
    },
    release: (buffer) => nursery.release(buffer),
    checkedStep: (...args) => checkedStep(gpu, ...args),
    scatter: (...args) => scatter(gpu, ...args),
    write: (...args) => write(gpu, ...args),
    guard: (...args) => guard(gpu, ...args),
    failIf: (...args) => failIf(gpu, ...args),
    search: (...args) => search(gpu, ...args),
    edgesOver: (...args) => edgesOver(gpu, ...args),
    countPoints: (...args) => countPoints(gpu, ...args),
    bincount: (...args) => bincount(gpu, ...args),
    transform: (...args) => transform(gpu, ...args),
    uniforms: (layout, keys) => launch(gpu, UNIFORMS, [], keys, layout, FLOAT32),
  };

  const provide = <P>(primitive: Primitive<P>, kernel: DeviceKernel<P>): unknown => kernels.set(primitive, kernel);
  const arrays = (operands: readonly Operand[]): readonly NdArray[] => operands as readonly NdArray[];
  provide(STEP, (operands, operation, layout, type) => step(gpu, operation, operands, layout, type));
  provide(REDUCE, ([a], { reduction, axes, ddof }, layout) => reduce(gpu, reduction, a as NdArray, axes, layout, ddof));
  provide(SCAN, ([a], { reduction, axis }) => scan(gpu, reduction, a as NdArray, axis));
  provide(MATMUL, (factors, _, layout, type) => multiply(gpu, arrays(factors), layout, type));
  provide(ASSEMBLE, (values, places, layout, type) => assemble(gpu, arrays(values), places, layout, type));
  provide(GATHER, (operands, selecting) => gather(gpu, pickedBy(arrays(operands), selecting), selecting.bounds));
  provide(SORT, ([rows], { indices }, layout, type) => sort(gpu, rows as NdArray, indices, layout, type));
  for (const [primitive, kernel] of windowKernels(gpu)) provide(primitive, kernel);
  return gpu;
}
