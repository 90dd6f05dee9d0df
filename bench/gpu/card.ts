// What the adapter is, and how fast it copies, in plain WebGPU.
import { CALLS_PER_WAIT, queued } from "./queue.js";

export interface Adapter {
  name: string;
  isSoftware: boolean;
}

export interface Card extends Adapter {
  /** Bytes read plus bytes written in a millisecond. */
  bandwidth: number;
}

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render|warp|software/i;
const WORKGROUP = 256;
const VECTOR_BYTES = 16;
const ROUNDS = 10;

const COPY = `
  @group(0) @binding(0) var<storage> source: array<vec4f>;
  @group(0) @binding(1) var<storage, read_write> result: array<vec4f>;
  @compute @workgroup_size(${WORKGROUP})
  fn main(@builtin(global_invocation_id) id: vec3u) { result[id.x] = source[id.x]; }`;

/** The faster of the driver's own copy and a kernel's, timed as the libraries are. */
async function copyBandwidth(device: GPUDevice, size: number): Promise<number> {
  device.pushErrorScope("validation");
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const [source, result] = [device.createBuffer({ size, usage }), device.createBuffer({ size, usage })];
  // Some cards compress zeros.
  device.queue.writeBuffer(source, 0, new Float32Array(size / 4).map(Math.random));
  const module = device.createShaderModule({ code: COPY });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const entries = [source, result].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  const byDriver = (encoder: GPUCommandEncoder) => encoder.copyBufferToBuffer(source, 0, result, 0, size);
  const byKernel = (encoder: GPUCommandEncoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.dispatchWorkgroups(size / VECTOR_BYTES / WORKGROUP);
    pass.end();
  };

  let best = Number.POSITIVE_INFINITY;
  for (const copy of [byDriver, byKernel]) {
    const encode = () => {
      const encoder = device.createCommandEncoder();
      copy(encoder);
      return encoder.finish();
    };
    const run = queued(encode, (commands) => {
      device.queue.submit(commands);
      return device.queue.onSubmittedWorkDone();
    });
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      await run();
      best = Math.min(best, (performance.now() - start) / CALLS_PER_WAIT);
    }
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(`The copy failed: ${error.message}`);
  return (2 * size) / best;
}

const requestAdapter = () => navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });

function describe({ info: { vendor, architecture, description, isFallbackAdapter } }: GPUAdapter): Adapter {
  // Firefox leaves all three empty.
  const name = [vendor, architecture, description].filter(Boolean).join(" ") || "an unnamed adapter";
  return { name, isSoftware: isFallbackAdapter || SOFTWARE.test(name) };
}

export async function findAdapter(): Promise<Adapter | undefined> {
  const adapter = await requestAdapter();
  return adapter ? describe(adapter) : undefined;
}

/** Times a copy of `size` bytes, or a token one on a software adapter. Gives `undefined` if there is no adapter. */
export async function inspectCard(size: number): Promise<Card | undefined> {
  const adapter = await requestAdapter();
  if (!adapter) return undefined;
  const { name, isSoftware } = describe(adapter);
  const device = await adapter.requestDevice();
  const bandwidth = await copyBandwidth(device, isSoftware ? VECTOR_BYTES * WORKGROUP : size);
  device.destroy();
  return { name, isSoftware, bandwidth };
}
