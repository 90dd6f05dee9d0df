const SAMPLES = 9;
const SAMPLE_MS = 40;

/** The median milliseconds of a synchronous call, over samples between which the event loop turns. */
export async function medianTime(call: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    let calls = 0;
    const start = performance.now();
    for (; performance.now() - start < SAMPLE_MS; calls++) call();
    times.push((performance.now() - start) / calls);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return times.sort((a, b) => a - b)[SAMPLES >> 1] ?? Number.NaN;
}
