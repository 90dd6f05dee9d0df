// Scopes, disposal and eviction.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertElements, assertThrows, LENGTHS, LONG, listOf, Refusal, ramp, withConfig } from "./support/arrays.js";

const assertFreed = (a) => assertThrows(() => a.add(1), Refusal, /freed|disposed/);
const assertRamp = (a) => assertElements(a, (i) => i);

function testAtEachLength(name, check) {
  test(name, () => LENGTHS.forEach(check));
}

testAtEachLength("a scope frees what it made, and nothing else", (length) => {
  const outer = ramp(length);
  let made;
  const total = np.scope(() => {
    made = [ramp(length), outer.add(1), outer.get("1:"), np.asarray(outer), ...np.split(outer, 1)];
    return outer.max().item();
  });
  assert.equal(total, length - 1);
  made.forEach(assertFreed);
  assertRamp(outer);
});

testAtEachLength("a scope spares the arrays in its result, at any depth, and those that were kept", (length) => {
  let kept;
  const result = np.scope(() => {
    kept = ramp(length);
    np.keep(kept);
    const nested = { list: [ramp(length).add(1).sub(1), { view: ramp(length + 1).get(":-1") }] };
    return Object.assign(nested, { self: nested });
  });
  [kept, result.list[0], result.list[1].view].forEach(assertRamp);
});

testAtEachLength("an inner scope's result belongs to the outer scope, but a kept array to neither", (length) => {
  let returned;
  let kept;
  np.scope(() => {
    returned = np.scope(() => {
      kept = ramp(length);
      np.keep(kept);
      return ramp(length);
    });
    assertRamp(returned);
  });
  assertFreed(returned);
  assertRamp(kept);
});

testAtEachLength("returning an older array from an inner scope does not hand it to the outer one", (length) => {
  const older = ramp(length);
  np.scope(() => void np.scope(() => older));
  assertRamp(older);
});

testAtEachLength("a scope that throws frees its arrays and ends", (length) => {
  let inside;
  const failing = () => {
    inside = ramp(length);
    throw new SyntaxError("from inside");
  };
  assertThrows(() => np.scope(failing), SyntaxError);
  assertFreed(inside);
  const after = ramp(length);
  np.scope(() => 0);
  assertRamp(after);
});

test("a scope refuses an async function", () => {
  assertThrows(() => np.scope(async () => ramp(3)), TypeError, /scope/, /async/);
  assertThrows(() => np.scope(() => Promise.resolve()), TypeError, /scope/);
});

testAtEachLength("views and results outlive their source", (length) => {
  const source = ramp(length);
  const survivors = [source.get(":"), source.reshape(-1, 1).ravel(), source.mul(1)];
  source.dispose();
  // These would take over the source's memory if it had been released.
  np.scope(() => void listOf(4, () => np.full([length], -1, "float32").compute()));
  survivors.forEach(assertRamp);
});

testAtEachLength("a freed array throws on use, but not on printing or a second dispose", (length) => {
  const a = ramp(length);
  const view = a.get(":");
  a.dispose();
  a.dispose();
  assert.match(String(a), /freed|disposed/);
  const uses = [
    ...[() => a.item(0), () => a.toArray(), () => a.toTypedArray(), () => a.withData(() => 0), () => JSON.stringify(a)],
    ...[() => a.get(0), () => a.set(0, 1), () => a.T, () => a.reshape(-1), () => a.compute(), () => [...a]],
    ...[() => np.sum(a), () => np.array([a]), () => np.exp(view, { out: a }), () => view.assign(a), () => view.get(a)],
  ];
  for (const use of uses) assertThrows(use, Refusal, /freed|disposed/);
  assertRamp(view);
});

test("using frees an array", () => {
  const a = ramp(LONG);
  // What a compiler turns `using` into where the engine has no such symbol.
  a[Symbol.dispose ?? Symbol.for("Symbol.dispose")]();
  assertFreed(a);
});

test("memory() counts a block until its last view is freed, and small arrays hold none", () => {
  const held = () => [np.memory().blocks, np.memory().blockBytes];
  const source = ramp(LONG);
  const [blocks, bytes] = held();
  np.scope(() => {
    listOf(10, () => ramp(12).add(1));
    assert.deepEqual(held(), [blocks, bytes]);
  });

  const a = source.add(1).compute();
  const view = a.get("1:");
  a.dispose();
  assert.equal(np.memory().blocks, blocks + 1);
  assert.ok(np.memory().blockBytes >= bytes + 4 * LONG && np.memory().heapBytes >= np.memory().blockBytes);
  view.dispose();
  assert.deepEqual(held(), [blocks, bytes]);
});

test("a loop of scopes reuses its memory and evicts nothing", () => {
  const a = np.ones([500_000], "float32");
  const frame = () => np.scope(() => np.sort(a.cumsum().mul(2)).get("::2").argmax().item());
  frame();
  const { blocks, heapBytes, evictions } = np.memory();
  for (let i = 0; i < 80; i++) assert.equal(frame(), 249_999);
  assert.deepEqual(np.memory(), { ...np.memory(), blocks, heapBytes, evictions });
});

test("evicted arrays keep their values, and still share them with their views", () => {
  withConfig({ memoryBudget: 0 }, () => {
    const { evictions } = np.memory();
    const arrays = listOf(8, (k) => ramp(LONG).add(k).compute());
    const views = arrays.map((a) => a.get("::-1"));
    assert.ok(np.memory().evictions > evictions);
    for (const view of views) view.assignMul(2);
    for (const view of views) view.set(-1, -1);
    for (const [k, a] of arrays.entries()) assertElements(a, (i) => (i === 0 ? -1 : 2 * (i + k)));
    assertElements(np.stack(arrays).sum(0), (i) => (i === 0 ? -8 : 16 * i + 56));
  });
});

test("blocks stay near the budget while nothing is freed", () => {
  const memoryBudget = 2 ** 22;
  withConfig({ memoryBudget }, () => {
    const source = np.ones([2 ** 16], "float32");
    const { blockBytes } = np.memory();
    const results = listOf(200, (k) => source.add(k).compute());
    assert.ok(np.memory().blockBytes <= blockBytes + 2 * memoryBudget);
    assert.deepEqual(
      results.map((a) => a.item(-1)),
      listOf(200, (k) => k + 1),
    );
  });
});
