// Writes a call's arguments to the message area in wasm memory, and reads replies. `src/bindings` gives their order.
//
// There is only one area, so finish anything that makes its own call before `begin`.

import { messageStart, stageStart, words } from "./wasm.js";

let cursor = 0;
let stageEnd = 0;
/** Counts calls, in a range that engines keep as small integers. */
export let currentCall = 0;

export function begin(): void {
  cursor = messageStart;
  stageEnd = stageStart;
  currentCall = (currentCall + 1) & 0x3fffffff;
}

export function put(word: number): void {
  words[cursor++] = word;
}

export function putList(list: readonly number[]): void {
  words[cursor++] = list.length;
  putWords(list);
}

export function putWords(list: readonly number[]): void {
  const heap = words;
  let position = cursor;
  for (let i = 0; i < list.length; i++) heap[position++] = list[i];
  cursor = position;
}

/** Puts a view's address, its dtype, a list of its lengths, and its strides. */
export function putStrided(address: number, dtype: number, shape: readonly number[], strides: readonly number[]): void {
  const heap = words;
  const start = cursor + 3;
  const count = shape.length;
  heap[start - 3] = address;
  heap[start - 2] = dtype;
  heap[start - 1] = count;
  for (let i = 0; i < count; i++) {
    heap[start + i] = shape[i];
    heap[start + count + i] = strides[i];
  }
  cursor = start + 2 * count;
}

/** Reserves `bytes` of the stage, the scratch area for this call's numbers and text, and gives their address. */
export function reserve(bytes: number): number {
  const address = stageEnd;
  stageEnd += (bytes + 15) & ~15;
  return address;
}

/** The words of the message so far, and those on the stage. */
export function currentMessage(): [message: Int32Array, stage: Int32Array] {
  return [words.subarray(messageStart, cursor), words.subarray(stageStart >>> 2, stageEnd >>> 2)];
}

export function replyWord(position: number): number {
  return words[messageStart + position];
}

export function replyList(position: number, count: number): number[] {
  const list: number[] = [];
  for (let i = 0; i < count; i++) list.push(words[messageStart + position + i]);
  return list;
}
