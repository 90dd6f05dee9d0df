// Why a back end cannot run in this page, in words that say what would change it.

export function threadsObstacle(): string | undefined {
  if (!crossOriginIsolated) {
    return (
      "Threads need a cross-origin-isolated page: one served over HTTPS or from localhost, with the headers " +
      "Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp."
    );
  }
  return navigator.hardwareConcurrency < 2 ? "Threads need a second core, and this browser reports one." : undefined;
}

export async function gpuObstacle(): Promise<string | undefined> {
  if (!isSecureContext) return "WebGPU needs a page served over HTTPS or from localhost.";
  if (!navigator.gpu) return "WebGPU is not part of this browser, or is turned off.";
  if (await navigator.gpu.requestAdapter()) return undefined;
  return "WebGPU found no graphics adapter. The browser may have blocked the driver, or hardware acceleration is off.";
}
