// Whatever a function is given, it either works or throws a TypeError or RangeError of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertStillWorks, LONG, Refusal, ramp } from "./support/arrays.js";
import { EXPORTS } from "./support/exports.js";
import { SIGNATURES } from "./support/signatures.js";

function freed() {
  const a = ramp(LONG);
  a.dispose();
  return a;
}

const matrix = () => ramp(4).reshape(2, 2);

const PLAIN_VALUES = [
  ...[undefined, null, true, 0, 1, -1, 1.5, NaN, Infinity, 2 ** 31, -(2 ** 31), 2 ** 53, 2n, 10n ** 30n],
  ...["", "x", "int8", "::0", Symbol("x"), () => 0, new Date(0), new Map(), new DataView(new ArrayBuffer(1))],
  ...[{}, { x: 1 }, { length: 2 }, Object.create(null), new Float32Array(0), np.complex(1, NaN), np.slice(0, 1)],
  ...[[], [[]], [0, 1], [-1, 2 ** 32], [1, "x"], [[1], [2, 3]], [null], [undefined]],
];
// Arrays are made anew for each call, which may change or free them.
const MAKERS = [
  ...PLAIN_VALUES.map((value) => () => value),
  matrix,
  freed,
  () => np.zeros([0, 2], "int32"),
  () => np.ones([], "complex64"),
  () => np.ones([2], "bool"),
  () => np.ones([1, 2, 2, 4], "uint8"),
  () => [matrix(), freed()],
];

// The engine's own TypeErrors mean that a check is missing: they name no function and no fix.
const ENGINE_MESSAGE =
  /Cannot (read|convert|mix|destructure|use 'in')|is not a function|not iterable|call stack|Invalid \w* ?array length|cannot be converted to a BigInt/;

function* argumentLists(optional) {
  for (const make of MAKERS) {
    yield [make()];
    yield [matrix(), make()];
    for (const key of optional) yield [matrix(), { [key]: make() }];
  }
  for (const makers of RANDOM_LISTS) yield makers.map((make) => make());
}

const RANDOM_LISTS = fc.sample(
  fc.array(
    fc.oneof(
      fc.constantFrom(...MAKERS),
      fc.constantFrom(
        matrix,
        () => 1,
        () => [0, 1],
      ),
    ),
    { maxLength: 5 },
  ),
  { seed: 1, numRuns: 150 },
);

const describe = (value) => (value instanceof np.NdArray ? "array" : fc.stringify(value).slice(0, 40));

function assertOnlyRefuses(calls) {
  const faults = new Map();
  for (const [name, fn, optional = []] of calls) {
    for (const args of argumentLists(optional)) {
      let result;
      try {
        result = fn(...args);
      } catch (error) {
        if (error instanceof Refusal && !ENGINE_MESSAGE.test(error.message)) continue;
        if (name.startsWith("testing.") && error.name === "AssertionError") continue;
        faults.set(name, `${name}(${args.map(describe).join(", ")}): ${error}`);
      }
      // No error may wait in a deferred result.
      if (result instanceof np.NdArray && !args.includes(result) && result.size < LONG) result.toTypedArray();
    }
  }
  assert.equal(faults.size, 0, [...faults.values()].join("\n"));
  assertStillWorks();
}

test("every exported function refuses wrong arguments cleanly", () => {
  const printing = np.getPrintoptions();
  // The asynchronous ones have tests of their own, as does `evaluate`, which also throws a SyntaxError.
  const calls = [...EXPORTS].filter(([name]) => !/^(enableThreads|evaluate|offload|gpu\.|dispatch\.)/.test(name));
  assertOnlyRefuses(
    calls.map(([name, fn]) => {
      const { optional = [], takesOut } = SIGNATURES.get(name) ?? {};
      const call = name === "ArraySpec" ? (...args) => new fn(...args) : fn;
      return [name, call, takesOut ? [...optional, "out"] : optional];
    }),
  );
  np.setPrintoptions(printing);
});

test("every registration refuses wrong arguments cleanly", () => {
  const registrations = ["register", "registerGlobal", "forTypes"].flatMap((name) => [
    [name, (...args) => np.dispatch[name](...args)()],
    [name, (...args) => np.dispatch[name](np.add, ...args)()],
  ]);
  assertOnlyRefuses([...registrations, ["extensible", np.dispatch.extensible]]);
});

const methodsOf = ({ prototype }) =>
  Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([name, { value }]) => typeof value === "function" && name !== "constructor")
    .map(([name]) => name);

test("gradient functions refuse wrong arguments and options cleanly", () => {
  assertOnlyRefuses([
    ["a gradient", np.grad((x) => np.sum(x))],
    ["a result", (result) => np.grad(() => result)(matrix())],
    ["a primal", (...primals) => np.vjp(() => 1, ...primals)],
    ["a cotangent", np.vjp((x) => ({ x: [x] }), matrix())[1]],
    ["tangents", (...rest) => np.jvp(np.sin, [matrix()], ...rest)],
    ["a tangent", (tangent) => np.jvp(np.sin, [matrix()], [tangent])],
    ["a Hessian's result", (result) => np.hessian(() => result)(matrix())],
    ["a mapped result", (result) => np.vmap(() => result)(matrix())],
    ["inAxes", (inAxes) => np.vmap(np.sin, { inAxes })(matrix())],
    [
      "a custom result",
      (result) =>
        np.vjp(
          np.customVjp(
            () => result,
            (g) => [g],
          ),
          matrix(),
        )[1](null),
    ],
    ["a custom gradient", (gradient) => np.grad(np.customVjp(np.sum, () => [gradient]))(matrix())],
    ["argnums", (argnums) => np.valueAndGrad(np.sum, { argnums })(matrix())],
  ]);
});

test("numlane/torch refuses wrong arguments cleanly", () => {
  const { Tensor, autograd, ...functions } = torch;
  const leaf = () => torch.fromNumpy(matrix()).requiresGrad_();
  const options = ["gradOutputs", "retainGraph", "createGraph", "allowUnused"];
  assertOnlyRefuses([
    ...Object.entries(functions)
      .filter(([, fn]) => typeof fn === "function")
      .map(([name, fn]) => [name, fn, ["dtype", "requiresGrad", "dim", "generator"]]),
    ["autograd.grad", (...args) => autograd.grad(leaf(), ...args)],
    ["its options", (_, named) => ((x) => autograd.grad(x.sum(), x, named))(leaf()), options],
    ["backward", (...args) => leaf().backward(...args), options],
    ...methodsOf(Tensor).map((name) => [name, (...args) => torch.fromNumpy(matrix())[name](...args)]),
  ]);
});

test("torch.nn and torch.optim refuse wrong arguments cleanly", () => {
  const { nn, optim } = torch;
  const leaves = () => [torch.ones(2, { requiresGrad: true })];
  const entriesOf = (namespace) => Object.entries(namespace).filter(([, fn]) => typeof fn === "function");
  const built = (namespace, first) =>
    entriesOf(namespace)
      .filter(([name]) => name !== "Optimizer" && name !== "LRScheduler")
      .flatMap(([name, Class]) => [
        [name, (...args) => new Class(...args)],
        [`${name} after its first argument`, (...args) => new Class(first(), ...args)],
      ]);
  const used = (make, names) => names.map((name) => [`${name} of ${make}`, (...args) => make()[name](...args)]);
  const layers = [
    () => new nn.Sequential(new nn.Linear(2, 2), new nn.BatchNorm1d(2), new nn.Flatten()),
    () => new nn.LSTM(2, 2),
    () => new nn.GRU(2, 2),
    () => new nn.MultiheadAttention(2, 1),
    () => new nn.TransformerEncoderLayer(2, 1, 2),
    () => new nn.CrossEntropyLoss(),
  ];
  assertOnlyRefuses([
    ...[nn.functional, nn.init, nn.utils].flatMap(entriesOf),
    ...built(nn, () => 2),
    ...built(optim, leaves),
    ...built(optim.lrScheduler, () => new optim.SGD(leaves())),
    ...used(layers[0], [...methodsOf(nn.Module), "get", "append", "extend"]),
    ...layers.flatMap((make) => used(make, ["forward"])),
    ...used(() => new optim.Adam(leaves()), ["step", "zeroGrad", "addParamGroup", "loadStateDict"]),
    ...used(() => new optim.lrScheduler.StepLR(new optim.SGD(leaves()), 1), ["loadStateDict"]),
  ]);
});

test("generators and files refuse wrong arguments and options cleanly", () => {
  const rng = np.random.defaultRng(0);
  const options = {
    loadtxt:
      "dtype comments delimiter converters skiprows usecols unpack ndmin maxRows quotechar decimal fillingValues",
    savetxt: "fmt delimiter newline header footer comments",
  };
  assertOnlyRefuses([
    ...methodsOf(rng.constructor).map((name) => [name, (...args) => rng[name](...args), ["size", "axis", "p", "out"]]),
    ["loadtxt", (_, ...rest) => np.loadtxt("1,2\n3,4", ...rest), options.loadtxt.split(" ")],
    ["loadTable", (_, ...rest) => np.loadTable("a,b\n3,x", ...rest), ["header", ...options.loadtxt.split(" ")]],
    ["savetxt", np.savetxt, options.savetxt.split(" ")],
  ]);
});

test("every method that is not also a function refuses wrong arguments cleanly", () => {
  const methods = methodsOf(np.NdArray).filter((name) => !EXPORTS.has(name));
  assertOnlyRefuses([
    ...[...methods, "reshape", "transpose", "sort"].map((name) => [name, (...args) => matrix()[name](...args)]),
    ...["set", "add", "min", "max"].map((name) => [
      `at.${name}`,
      (index, ...rest) =>
        matrix()
          .at(index)
          [name](...rest),
    ]),
  ]);
});
