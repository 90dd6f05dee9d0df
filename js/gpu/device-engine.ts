// Queues work on a real device, reads results back, and collects its errors.

import { MAX_ARRAYS } from "../core/program.js";
import type { Exports } from "../generated/gpu.js";
import type { Engine, Launch } from "./engine.js";
import { type Fault, Faults, type Problem, problemOf } from "./faults.js";
import { cautiousTuning, type Tuning } from "./tuning.js";

type Kernels = InstanceType<Exports["Gpu"]>;
type Outcome = Promise<GPUError | null>;

const MAP_READ = 1;
/** The device may refuse a buffer this large, and its kernels run long enough to be worth their own submission. */
const DOUBTFUL_BYTES = 2 ** 24;
const FLAGS = 1024;

function isSoftware({ adapterInfo }: GPUDevice): boolean {
  const name = `${adapterInfo?.vendor} ${adapterInfo?.architecture} ${adapterInfo?.description}`;
  return adapterInfo?.isFallbackAdapter === true || /swiftshader|llvmpipe|lavapipe|basic render|warp/i.test(name);
}

export class DeviceEngine implements Engine {
  readonly bindings: number;
  readonly isSoftware: boolean;
  readonly faults = new Faults();
  exact = false;
  /** Why nothing from this device can be trusted any more. */
  failure: string | undefined = undefined;
  private readonly gpu: Kernels;
  private readonly verdicts = new Set<Promise<unknown>>();
  private readonly checkedSteps = new Set<number>();
  private readonly doubtful = new WeakSet<GPUBuffer>();
  private readonly refused = new WeakSet<GPUBuffer>();
  /** Why the device last refused a buffer. Kept because the errors from using that buffer are less informative. */
  private refusal: string | undefined = undefined;
  private isSubmitting = false;
  /** The fault of the open batch, and below, the faults of the call in progress. */
  private batch: Fault | undefined = undefined;
  private ofCall: Fault | undefined = undefined;
  /** A word for each check that has not been read back, which its kernel sets if it fails. */
  private flags: { buffer: GPUBuffer; checks: [Fault, complaint: string][] } | undefined = undefined;

  constructor(
    private readonly exports: Exports,
    readonly device: GPUDevice,
  ) {
    this.bindings = Math.min(MAX_ARRAYS + 2, device.limits.maxStorageBuffersPerShaderStage);
    this.isSoftware = isSoftware(device);
    const watch = (outcomes: Outcome[], subject: GPUBuffer | string): void => this.watch(outcomes, subject);
    this.gpu = new exports.Gpu(
      device,
      watch,
      this.doubtful,
      device.features.has("subgroups"),
      device.features.has("shader-f16"),
    );
    this.tune(cautiousTuning(device));
    device.lost.then(({ message }) => {
      this.failure = `the GPU device was lost (${message})`;
    });
  }

  tune({ largestSide, enoughGroups, mostWork }: Tuning): void {
    this.gpu.tune(largestSide, enoughGroups, mostWork);
  }

  private expect(verdict: Promise<unknown>): void {
    const done: Promise<unknown> = verdict
      .catch((error: Error) => {
        this.failure ??= `the GPU device was lost (${error.message})`;
      })
      .then(() => this.verdicts.delete(done));
    this.verdicts.add(done);
  }

  private judge(outcomes: Outcome[], then: (error: string | undefined) => void): void {
    this.expect(Promise.all(outcomes).then((errors) => then(errors.find((error) => error)?.message)));
  }

  private judgeCommands(outcomes: Outcome[], fault: Fault): void {
    this.judge(outcomes, (error) => {
      if (error === undefined) return;
      const cause = this.refusal ? `the GPU is out of memory (${this.refusal})` : `the GPU failed (${error})`;
      fault.problem = { kind: Error, message: `${cause}; this array is lost, but those made earlier are not` };
    });
  }

  private watch(outcomes: Outcome[], subject: GPUBuffer | string): void {
    if (subject === "pipeline") {
      this.judge(outcomes, (error) => {
        if (error !== undefined) this.failure ??= `the GPU failed: ${error}`;
      });
    } else if (typeof subject === "string") {
      const fault = this.batch ?? this.faults.create();
      this.batch = undefined;
      if (subject === "own batch") this.ofCall = this.faults.either(this.ofCall, fault);
      this.judgeCommands(outcomes, fault);
    } else {
      if (subject.size >= DOUBTFUL_BYTES) this.doubtful.add(subject);
      this.judge(outcomes, (error) =>
        error === undefined ? this.doubtful.delete(subject) : this.refuse(subject, error),
      );
    }
  }

  private refuse(buffer: GPUBuffer, why: string): void {
    this.refusal = why;
    this.doubtful.add(buffer);
    this.refused.add(buffer);
    // The refused buffer may already be in the pool, and the device needs the rest of the pool's memory.
    this.gpu.emptyPool();
  }

  private checkAlive(): void {
    if (this.failure) throw new Error(`${this.failure}; its arrays are gone, and np.gpu.init() starts afresh`);
  }

  /** Runs `encode`, and gives the fault of the batches that its commands went into. */
  private queue(encode: () => void): Fault | undefined {
    this.checkAlive();
    if (!this.isSubmitting) {
      this.isSubmitting = true;
      queueMicrotask(() => {
        this.isSubmitting = false;
        this.gpu.submit();
      });
    }
    this.ofCall = undefined;
    encode();
    if (!this.gpu.holdsCall()) return this.ofCall;
    this.batch ??= this.faults.create();
    return this.faults.either(this.ofCall, this.batch);
  }

  checkStep(operation: number, count: number): void {
    this.checkAlive();
    if (this.checkedSteps.has(operation)) return;
    this.exports.Gpu.checkStep(operation, count);
    this.checkedSteps.add(operation);
  }

  hasSmallFactors(length: number): boolean {
    return this.exports.Gpu.hasSmallFactors(length);
  }

  allocate(bytes: number, isForUpload: boolean): GPUBuffer {
    this.checkAlive();
    return this.gpu.allocate(bytes, isForUpload);
  }

  release(buffer: GPUBuffer): void {
    if (!this.refused.has(buffer)) this.gpu.release(buffer);
  }

  upload(buffer: GPUBuffer, words: Uint8Array): Fault {
    const fault = this.faults.create();
    this.device.pushErrorScope("validation");
    this.device.queue.writeBuffer(buffer, 0, words as Uint8Array<ArrayBuffer>);
    this.judgeCommands([this.device.popErrorScope()], fault);
    return fault;
  }

  run({ kernel, words, literals, buffers, complaint }: Launch): Fault | undefined {
    if (complaint === undefined) return this.queue(() => this.gpu.run(kernel, words, literals, buffers));
    if (this.flags?.checks.length === FLAGS) this.readFlags();
    if (!this.flags) {
      this.flags = { buffer: this.allocate(4 * FLAGS, true), checks: [] };
      this.upload(this.flags.buffer, new Uint8Array(4 * FLAGS));
    }
    const [{ buffer, checks }, fault] = [this.flags, this.faults.create()];
    const slot = checks.push([fault, complaint]) - 1;
    return this.faults.either(
      this.queue(() => this.gpu.run(kernel, words, literals, [...buffers, buffer], slot)),
      fault,
    );
  }

  /** Queues a copy of some whole words to a buffer that can be mapped. */
  private stage(buffer: GPUBuffer, start: number, bytes: number): [staged: GPUBuffer, fault: Fault | undefined] {
    let staged = buffer;
    const fault = this.queue(() => {
      staged = this.gpu.stage(buffer, start, bytes);
    });
    return [staged, fault];
  }

  /** Submits the queued work, along with a read of the checks' flags. */
  private readFlags(): void {
    const { flags } = this;
    this.flags = undefined;
    const [staged, own] = flags ? this.stage(flags.buffer, 0, 4 * flags.checks.length) : [];
    this.gpu.submit();
    if (!flags || !staged) return;
    this.release(flags.buffer);
    const read = Promise.all([staged.mapAsync(MAP_READ), ...this.verdicts]).then(() => {
      const words = new Uint32Array(staged.getMappedRange());
      for (const [slot, [fault, message]] of flags.checks.entries())
        fault.problem = problemOf(own) ?? (words[slot] ? { kind: RangeError, message } : undefined);
      staged.destroy();
    });
    this.expect(read);
  }

  /**
   * Reads from a buffer. The copy is queued at once, so later writes do not affect it. `use` gets the bytes, which are
   * valid only while it runs, or else the problem that prevented them.
   */
  async read<T>(
    [buffer, start, bytes]: [GPUBuffer, number, number],
    fault: Fault | undefined,
    use: (outcome: ArrayBuffer | Problem) => T,
  ): Promise<T> {
    const [staged, own] = this.stage(buffer, start, bytes);
    this.readFlags();
    const endWait = this.faults.beginWait();
    try {
      const mapping = staged.mapAsync(MAP_READ).catch((error: Error) => error);
      const [error] = await Promise.all([mapping, ...this.verdicts]);
      endWait();
      const problem = problemOf(fault) ?? problemOf(own);
      // Mapping is the first call to fail on a lost device, and can do so before the loss is announced.
      if (error && !this.refused.has(staged)) this.failure ??= `the GPU device was lost (${error.message})`;
      this.checkAlive();
      return use(problem ?? staged.getMappedRange());
    } finally {
      staged.destroy();
    }
  }

  /** Unlike `onSubmittedWorkDone`, a read does not succeed on a lost device. */
  async idle(): Promise<void> {
    const probe = this.allocate(4, false);
    const done = this.read([probe, 0, 4], undefined, () => {});
    this.release(probe);
    await Promise.all([done, this.device.queue.onSubmittedWorkDone()]);
  }
}
