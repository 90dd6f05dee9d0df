// Waits for the GPU from synchronous code, which WebGPU itself offers no way to do.

/** Reading a canvas that the device draws to blocks until all earlier work is done. */
export function stall(device: GPUDevice): void {
  const source = new OffscreenCanvas(1, 1);
  const context = source.getContext("webgpu") as GPUCanvasContext;
  context.configure({ device, format: "rgba8unorm" });
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] }).end();
  device.queue.submit([encoder.finish()]);
  const reader = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  reader?.drawImage(source, 0, 0);
  reader?.getImageData(0, 0, 1, 1);
  context.unconfigure();
}
