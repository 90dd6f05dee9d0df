// Teaching the library other types.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertThrows, ramp } from "./support/arrays.js";

const { NOT_SUPPORTED } = np.dispatch;

class Foreign {}
class Other {}

class Convertible {
  [np.toNdArray]() {
    return np.array([1, 0], "int8");
  }
}

/** Runs `check`, and then undoes the registrations. */
function registered(undos, check) {
  try {
    check();
  } finally {
    for (const undo of undos) undo();
  }
}

test("a handler gets the arguments as they were passed, until it is undone", () => {
  const args = [new Foreign(), 0, { keepdims: true }];
  registered([np.dispatch.register(np.sum, (...received) => received)], () => {
    assert.deepEqual(np.sum(...args), args);
    assertThrows(() => np.prod(...args), TypeError);
  });
  assertThrows(() => np.sum(...args), TypeError, /sum/);
});

test("a handler is tried on a TypeError or RangeError, and never on a call that works", () => {
  registered([np.dispatch.register(np.add, () => "handled")], () => {
    assert.equal(np.add(ramp(2), ramp(3)), "handled");
    assert.equal(np.add("text", 1), "handled");
    assertArray(np.add(ramp(2), 1), "float32", [1, 2]);
  });
});

test("handlers run in order, global ones last, and the original error survives them", () => {
  const calls = [];
  const declining = (label) => () => {
    calls.push(label);
    return NOT_SUPPORTED;
  };
  const undos = [
    np.dispatch.registerGlobal(declining("global")),
    np.dispatch.register(np.add, declining("first")),
    np.dispatch.register(np.add, declining("second")),
  ];
  registered(undos, () => assertThrows(() => np.add(ramp(2), ramp(3)), RangeError, /add/, /broadcast/));
  assert.deepEqual(calls, ["first", "second", "global"]);
});

test("any value but NOT_SUPPORTED is an answer, and ends the search", () => {
  for (const answer of [undefined, null, 0, false]) {
    const undos = [() => answer, () => "too late"].map((handler) => np.dispatch.register(np.exp, handler));
    registered(undos, () => assert.equal(np.exp(new Foreign()), answer));
  }
});

test("undoing twice removes only the one registration", () => {
  const handler = () => "handled";
  const undos = [np.dispatch.register(np.exp, handler), np.dispatch.register(np.exp, handler)];
  undos[0]();
  undos[0]();
  registered(undos, () => assert.equal(np.exp(new Foreign()), "handled"));
});

test("a global handler is told the function that the user called", () => {
  const foreign = new Foreign();
  registered([np.dispatch.registerGlobal((op, args) => [op, args])], () => {
    for (const op of [np.std, np.nn.softmax, np.special.erf]) assert.deepEqual(op(foreign), [op, [foreign]]);
    assert.equal(np.vstack([ramp(2), ramp(3)])[0], np.vstack);
  });
});

test("forTypes answers for an argument, an option or an element of a list", () => {
  registered([np.dispatch.forTypes(np.clip, [Other, Foreign], () => "handled")], () => {
    assert.equal(np.clip(new (class extends Foreign {})(), 0, 1), "handled");
    assert.equal(np.clip(ramp(2), { max: new Other() }), "handled");
    assert.equal(np.clip([1, new Foreign()], 0, 1), "handled");
    assertThrows(() => np.clip(new Map(), 0, 1), TypeError);
  });
});

test("methods dispatch as their functions do", () => {
  const [a, foreign] = [ramp(2), new Foreign()];
  registered([np.dispatch.forTypes(np.multiply, [Foreign], (...args) => args)], () => {
    for (const [left, right] of [a.mul(foreign), a.multiply(foreign)]) assert.ok(left === a && right === foreign);
  });
});

test("a handler's own error reaches the caller", () => {
  registered([np.dispatch.register(np.exp, () => JSON.parse("{"))], () => {
    assertThrows(() => np.exp(new Foreign()), SyntaxError);
  });
});

test("a user's function takes handlers once it is extensible", () => {
  const plain = (x) => (x === "text" ? JSON.parse(x) : np.multiply(x, 2));
  assertThrows(() => np.dispatch.register(plain, () => 0), TypeError, /extensible/);
  assertThrows(() => np.dispatch.forTypes(plain, [Foreign], () => 0), TypeError);

  const double = np.dispatch.extensible(plain);
  registered([np.dispatch.register(double, () => "handled")], () => {
    assertArray(double(ramp(2)), "float32", [0, 2]);
    assert.equal(double(new Foreign()), "handled");
    assertThrows(() => double("text"), SyntaxError);
  });
});

test("an object with toNdArray converts wherever an array is taken", () => {
  const x = new Convertible();
  assertArray(np.array(x), "int8", [1, 0]);
  assertArray(ramp(2).add(x), "float32", [1, 1]);
  assertArray(np.concatenate([x, x]), "int8", [1, 0, 1, 0]);
  assertArray(np.sum([x, x], 0), "int64", [2, 0]);
  assertArray(np.clip(ramp(2), { max: x }), "float32", [0, 0]);
  assertArray(ramp(2).get(x), "float32", [1, 0]);
  const target = ramp(2);
  target.set(":", x);
  target.assignAdd(x);
  assertArray(target, "float32", [2, 0]);
});

test("a handler comes before the conversion, which follows if it declines", () => {
  const handler = (_, y) => (y === 1 ? "handled" : NOT_SUPPORTED);
  registered([np.dispatch.forTypes(np.add, [Convertible], handler)], () => {
    assert.equal(np.add(new Convertible(), 1), "handled");
    assertArray(np.add(new Convertible(), 2), "int8", [3, 2]);
  });
});

test("a conversion that gives no array is a TypeError", () => {
  assertThrows(() => np.exp({ [np.toNdArray]: () => "text" }), TypeError);
});
