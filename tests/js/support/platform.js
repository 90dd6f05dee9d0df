// What the tests do differently in Node and in a browser.

export const inNode = typeof location === "undefined";

/** Imports one of Node's own modules, out of the sight of the bundler that prepares tests for a page. */
export const nodeModule = (name) => import(["node", name].join(":"));

/** The URL of a file under tests/. */
export const testsUrl = (path) =>
  inNode ? new URL(`../../${path}`, import.meta.url) : new URL(`/tests/${path}`, location.href);

/** The contents of a file under tests/, as an ArrayBuffer. */
export async function readTestFile(path) {
  if (inNode) return new Uint8Array(await (await nodeModule("fs/promises")).readFile(testsUrl(path))).buffer;
  const response = await fetch(testsUrl(path));
  if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** Starts worker.js, sends it one job, and gives the answer. */
export async function askWorker(job, input) {
  const url = testsUrl("js/support/worker.js");
  const worker = inNode ? new (await nodeModule("worker_threads")).Worker(url) : new Worker(url, { type: "module" });
  try {
    const { output, error } = await new Promise((resolve, reject) => {
      if (inNode) worker.on("message", resolve).on("error", reject);
      else Object.assign(worker, { onmessage: (event) => resolve(event.data), onerror: reject });
      worker.postMessage({ job, input });
    });
    if (error) throw error;
    return output;
  } finally {
    worker.terminate();
  }
}
