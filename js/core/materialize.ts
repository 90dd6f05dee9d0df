// Computes pending values, and recomputes dropped ones.

import type { Buffer, Input, Node, Snapshot } from "./graph.js";
import { collectLeaves, keepRecipe, noteMiss, noteReplay } from "./recipes.js";
import { recordingSince } from "./tracing.js";

/** How many bytes of intermediate values a replay keeps, in case they are needed next. */
const REPLAY_CACHE_BYTES = 2 ** 24;
/** A value that is recomputed this often for others is kept, so that reading a chain backward takes linear time. */
const REPLAYS_TO_KEEP = 2;

function run(buffer: Buffer, node: Node): void {
  const { kernel, inputs, parameters, layout, type } = node;
  node.isRunning = true;
  try {
    if (buffer.device) buffer.device.run(buffer, node);
    else kernel.run(inputs, parameters, { buffer, offset: 0, layout, type });
  } catch (error) {
    buffer.dropBytes();
    throw error;
  } finally {
    node.isRunning = false;
  }
}

/** Runs a node that has not run. */
export function compute(buffer: Buffer): void {
  const node = buffer.node as Node;
  run(buffer, node);
  node.hasRun = true;
  node.uses++;
  if (buffer.device) buffer.device.keepRecipe(buffer);
  else keepRecipe(buffer, node);
}

function isDropped(buffer: Buffer): boolean {
  return buffer.isMissing && (buffer.node as Node).hasRun;
}

/** Orders `wanted` and the dropped values behind them so that inputs come first. Maps each to its dropped inputs. */
function replayOrder(wanted: readonly Buffer[]): Map<Buffer, Buffer[]> {
  const order = new Map<Buffer, Buffer[]>();
  // Not recursive, because a long chain would overflow the stack.
  const waiting = wanted.slice();
  for (let buffer = waiting.pop(); buffer; buffer = waiting.pop()) {
    if (order.has(buffer)) continue;
    const inputs = collectLeaves(buffer.node as Node).filter(isDropped);
    const next = inputs.find((input) => !order.has(input));
    if (next) waiting.push(buffer, next);
    else order.set(buffer, inputs);
  }
  return order;
}

/** Computes dropped values again. They have proved to be alive, so they become checkpoints. */
function replay(wanted: readonly Buffer[]): void {
  for (const buffer of wanted) noteMiss(buffer.node as Node);
  const order = replayOrder(wanted);
  const lastReader = new Map<Buffer, Buffer>();
  for (const [buffer, inputs] of order) for (const input of inputs) lastReader.set(input, buffer);

  const finished = new Set<Buffer>();
  let finishedBytes = 0;
  for (const [buffer, inputs] of order) {
    if (!isDropped(buffer)) continue;
    const node = buffer.node as Node;
    run(buffer, node);
    if (!buffer.device) noteReplay(node, buffer.bytes);
    if (wanted.includes(buffer) || (++node.replays >= REPLAYS_TO_KEEP && buffer.references > 0)) buffer.forgetRecipe();
    for (const input of inputs) {
      if (lastReader.get(input) !== buffer) continue;
      finished.add(input);
      finishedBytes += input.bytes;
    }
    for (const old of finished) {
      if (finishedBytes <= REPLAY_CACHE_BYTES) break;
      if (old.node) old.dropBytes();
      finished.delete(old);
      finishedBytes -= old.bytes;
    }
  }
}

/** Makes sure that all of a kernel's few `inputs` have their elements. They keep them until a public call ends. */
export function materializeAll(inputs: readonly Input[]): void {
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    if (typeof input === "number" || !input.buffer.isMissing) continue;
    if ((input.buffer.node as Node).hasRun)
      replay(inputs.flatMap((each) => (typeof each !== "number" && isDropped(each.buffer) ? [each.buffer] : [])));
    else compute(input.buffer);
    // Start again: computing one input can release another that only recipes hold, which drops it.
    i = -1;
  }
}

export function materializeBuffer(buffer: Buffer): void {
  if (!buffer.isMissing || buffer.epoch < recordingSince) return;
  if ((buffer.node as Node).hasRun) replay([buffer]);
  else compute(buffer);
}

/** Makes sure that an array has its elements, unless it is the input of a recording, and returns it. */
export function materialize<T extends Snapshot>(array: T): T {
  materializeBuffer(array.buffer);
  return array;
}
