// Switches to a wasm instance with shared memory, and starts workers on it. If that fails, one thread still works.

import { create, type Exports } from "../generated/core.js";
import { declaringMemory, initialPages } from "./binary.js";
import { coreBytes, evictAll } from "./load.js";
import { workerThreads } from "./node.js";
import { type Started, startWorker } from "./start-worker.js";
import { adopt } from "./wasm.js";
import type { Invitation } from "./worker.js";

/** Phones may refuse to reserve 4 GiB of shared memory. */
const MAXIMUM_PAGES = [65536, 16384];

interface Pool {
  invitation: Invitation;
  exports: Exports;
  raw: WebAssembly.Exports;
  /** Held so that no engine garbage-collects a worker that is in use. */
  workers: Started[];
  /** Why a worker ended. Such a pool shares no more work, and the next request replaces it. */
  loss?: string;
}

let pool: Pool | undefined;
let queue: Promise<unknown> = Promise.resolve();
export let threadCount = 1;
/** Why there are fewer threads than were last asked for. */
export let threadsProblem: string | undefined;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function sharedMemory(initial: number): WebAssembly.Memory {
  for (const maximum of MAXIMUM_PAGES) {
    try {
      return new WebAssembly.Memory({ initial, maximum, shared: true });
    } catch {}
  }
  throw new Error("the engine refused to make a shared memory");
}

async function createPool(): Promise<Pool> {
  if (!(globalThis.crossOriginIsolated ?? workerThreads())) {
    throw new Error(
      globalThis.crossOriginIsolated === false
        ? "the page is not cross-origin isolated; serve it with the COOP and COEP headers"
        : "this host has no workers that share memory; Node has them from 20.16",
    );
  }
  const bytes = coreBytes();
  const memory = sharedMemory(initialPages(bytes));
  const invitation = { module: await WebAssembly.compile(declaringMemory(bytes, true)), memory };
  const exports = create();
  return { invitation, exports, raw: exports.initSync(invitation), workers: [] };
}

function use(count: number): void {
  threadCount = count;
  pool?.exports.setThreads(count);
}

function noteLoss(target: Pool, reason: string): void {
  target.loss ??= `a worker ended: ${reason}`;
  if (target !== pool) return;
  use(1);
  threadsProblem = target.loss;
}

async function addWorkers(target: Pool, count: number): Promise<void> {
  const starting = Array.from({ length: count }, () => startWorker(target.invitation));
  for (const outcome of await Promise.allSettled(starting)) {
    if (outcome.status === "rejected") {
      threadsProblem = `a worker did not start: ${messageOf(outcome.reason)}`;
    } else {
      target.workers.push(outcome.value);
      outcome.value.ended.then((reason) => noteLoss(target, reason));
    }
  }
}

/**
 * In some WebKits, such as Bun 1.3.3's, a bulk copy traps in memory that another thread has added
 * (https://bugs.webkit.org/show_bug.cgi?id=303387). This tests the memory that the new workers added for their stacks.
 */
function checkSeesGrowth({ exports, workers }: Pool): void {
  try {
    exports.copyOntoItself(Math.max(...workers.map(({ memoryBytes }) => memoryBytes)) - 1, 1);
  } catch {
    throw new Error("this engine cannot use memory that another thread adds (WebKit bug 303387); update it");
  }
}

/** Nothing changes until the new pool is known to work. */
async function replacePool(workers: number): Promise<void> {
  const fresh = await createPool();
  let unused: Pool | undefined = fresh;
  try {
    await addWorkers(fresh, workers);
    if (fresh.workers.length === 0) return;
    checkSeesGrowth(fresh);
    evictAll();
    adopt(fresh.exports, fresh.raw);
    [pool, unused] = [fresh, pool];
  } finally {
    for (const { worker } of unused?.workers ?? []) worker.terminate();
  }
}

async function resize(wanted: number): Promise<number> {
  threadsProblem = undefined;
  try {
    if (pool && !pool.loss) await addWorkers(pool, wanted - 1 - pool.workers.length);
    else if (wanted > 1) await replacePool(wanted - 1);
  } catch (error) {
    threadsProblem = messageOf(error);
  }
  use(pool && !pool.loss ? Math.min(wanted, 1 + pool.workers.length) : 1);
  if (threadCount < wanted) threadsProblem ??= pool?.loss;
  return threadCount;
}

/** Gives the number of threads in use afterwards. Requests take effect in the order made. */
export function setThreadCount(wanted: number): Promise<number> {
  const done = queue.then(() => resize(wanted));
  queue = done.catch(() => {});
  return done;
}
