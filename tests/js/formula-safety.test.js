// A formula's text may come from anyone: what it can reach, how mistakes are shown, and the limits.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertStillWorks, assertThrows, ramp } from "./support/arrays.js";

function isReachable(text, variables) {
  try {
    np.evaluate(`_ = ${text}; 0`, variables);
    return true;
  } catch (error) {
    assert.ok(error instanceof TypeError, `${text} threw ${error}`);
    return false;
  }
}

const KEPT_OUT = [
  "signal",
  "config enableThreads runtime memory scope keep dispatch gpu offload evaluate NdArray ArraySpec toNdArray",
  "grad valueAndGrad vjp jvp jacfwd jacrev hessian customVjp vmap compile",
  "load loadSafetensors loadTable loadtxt save saveSafetensors savetxt savez savezCompressed",
  "fromJSON fromTransferable fromImageData toImageData",
  "ndimage",
  "array2string arrayRepr arrayStr baseRepr binaryRepr getPrintoptions printoptions setPrintoptions testing",
  "fromiter fromstring ndenumerate ndindex vectorize",
].flatMap((line) => line.split(" "));

test("a formula reaches every export but those that are not array functions", () => {
  assert.deepEqual(
    Object.keys(np).filter((name) => !isReachable(`np.${name}`)),
    KEPT_OUT.sort(),
  );
  assert.deepEqual(
    KEPT_OUT.filter((name) => isReachable(name)),
    [],
  );
});

test("a formula reaches no constructor, prototype or internal field", () => {
  const variables = { x: ramp(3), k: 1, s: "a", rng: np.random.defaultRng(0), parts: [ramp(1)] };
  const objects = "x k s rng parts np np.linalg np.add x.sum x.shape len 1j None np.finfo(x.dtype)".split(" ");
  const names = [
    ...Object.getOwnPropertyNames(Object.prototype),
    ...Object.keys(variables.x),
    ..."buffer prototype call apply bind name length items members traits prepare".split(" "),
    ..."dispose toTypedArray withData with_data gpu cpu toJSON toTransferable __class__".split(" "),
  ];
  const texts = objects.flatMap((object) => names.flatMap((name) => [`${object}.${name}`, `${object}["${name}"]`]));
  assert.deepEqual(
    [...texts, ...names, "globalThis", "eval", "Function"].filter((text) => isReachable(text, variables)),
    [],
  );
  assertThrows(() => np.evaluate("x.sum(__proto__=x)", variables), TypeError, /no parameter/);
  assertThrows(() => np.evaluate("x.tobytes()", variables), TypeError, /cannot use/);
});

test("only own properties are variables, and none may be a function or another object", () => {
  assertThrows(() => np.evaluate("k", Object.create({ k: 1 })), TypeError, /"k" is neither/);
  assertThrows(() => np.evaluate("f(1)", { f: assert.fail }), TypeError, /cannot be a function/);
  assertThrows(() => np.evaluate("o.k", { o: { k: 1 } }), TypeError, /cannot be an object/);
  assert.equal(np.evaluate("__proto__ = 2; constructor = 3; __proto__ * constructor").item(), 6);
});

const MISTAKES = [
  ["x + * 2", SyntaxError, 4, /expected a value/],
  ["np.sin(x", SyntaxError, 8, /expected "," or "\)"/],
  ["2x", SyntaxError, 1, /expected an operator/],
  ["x $ 1", SyntaxError, 2, /unexpected character/],
  ["[a for a in x]", SyntaxError, 3, /"for"/],
  ["x + 1 = 2", SyntaxError, 2, /use ==/],
  ["x.sum(axis=0, 1)", SyntaxError, 14, /keyword/],
  ["", SyntaxError, 0, /expected an expression/],
  ["x + why", TypeError, 4, /"why" is neither/],
  ["x.sum(axes=0)", TypeError, 2, /unknown option "axes"/],
  ["1 + x.nope", TypeError, 6, /no "nope"/],
  ["x[1.0]", TypeError, 1, /not a float/],
  ["x.dtype", TypeError, 2, /must be an array/],
  ["i = x.astype(int); i /= 2", TypeError, 21, /cannot be cast/],
  ["x * 2 + x[1:]", RangeError, 6, /do not broadcast/],
  ["x + x[3]", RangeError, 5, /out of bounds/],
  ["0 < x < 1", RangeError, 2, /\(0 < x\) & \(x < 1\)/],
  ["x + 1 / 0", RangeError, 6, /division by zero/],
  ["a, b = x", RangeError, 0, /3 values/],
];

test("a mistake says what is wrong, and where", () => {
  for (const [text, kind, position, pattern] of MISTAKES) {
    const matches = (error) => error instanceof kind && error.position === position && pattern.test(error.message);
    assert.throws(() => np.evaluate(text, { x: ramp(3) }), matches, text);
  }
  const message = 'evaluate: expected a value, but found ")"\nat line 2, column 6:\n  (y + ) * 2\n       ^';
  assert.throws(() => np.evaluate("y = 1\n(y + ) * 2"), { message });
});

test("a wrong name or bad syntax anywhere is found before anything is written", () => {
  const x = ramp(2);
  for (const text of ["x += 1; y", "x += 1; ("]) assert.throws(() => np.evaluate(text, { x }));
  assertArray(x, "float32", [0, 1]);
});

test("text past a limit is refused, with the limit", () => {
  const repeats = ["(", "[", "-", "not ", "1+", "2**", "abs(", "x[", "1 if 1 else ", "1 or "];
  const texts = [
    ...repeats.map((part) => `${part.repeat(5000)}1`),
    ...[".T", "[:]", "()"].map((part) => `x${part.repeat(5000)}`),
    ...["9**9**9**9", "1 << 10**100", "9".repeat(5000), `a = 3; ${"a *= a; ".repeat(40)}`, " ".repeat(100_001)],
    ...["[0] * 10**9", `a = [0]; ${"a = [a, a]; ".repeat(40)}`, `a = 0; ${"a = [a]; ".repeat(40)}`],
    ...["np.gradient(*[0] * 10**5)", "x[(None,) * 10**5]", "x[(*[None] * 10**5,)] = 1", "x.item(*[0] * 10**5)"],
    "list(np.broadcast_to(0, (10**9,)))",
  ];
  for (const text of texts)
    assert.throws(() => np.evaluate(text, { x: ramp(3) }), /over the limit of \d+|cannot take/, text.slice(0, 30));
  assert.equal(np.evaluate(`${"k+".repeat(999)}k`, { k: 1 }).item(), 1000);
  assert.equal(np.evaluate(`${"abs(".repeat(99)}k${")".repeat(99)}`, { k: 1 }).item(), 1);
  assert.equal(np.evaluate("k += 1\n".repeat(10_000), { k: 0 }).item(), 10_000);
});

test("random text gives a result, or an error with a place", () => {
  const words =
    String.raw`x x x k 0 1 2 2.5 1j 1e 0x 'a' " None True ... np. .T .shape .sum .reshape .real abs( max( len(
    sum( round( int( float slice( range( np.where( np.array( axis= ( ( ) ) ) [ [ ] ] , , : ; = += @= + - * ** / // % @ & ~
    << < == is not and if else # \ é`.split(/\s+/);
  const rng = np.random.defaultRng(7);
  let results = 0;
  for (const [length, ...picks] of rng.integers(0, words.length, [4000, 8]).toArray()) {
    const text = picks
      .slice(0, 1 + (length % 7))
      .map((pick) => words[pick])
      .join(" ");
    const closers = ")".repeat(Math.max(0, text.split("(").length - text.split(")").length));
    try {
      assert.ok(
        [np.evaluate(text + closers, { x: ramp(3), k: 2 })].flat(9).every((each) => each instanceof np.NdArray),
      );
      results++;
    } catch (error) {
      assert.match(error.message, /^evaluate: .*\nat line 1, column \d+/, text);
      assert.doesNotMatch(error.message, /Cannot (read|convert)|is not a function|is not iterable|undefined is/, text);
    }
  }
  assert.ok(results > 100);
  assertStillWorks();
});
