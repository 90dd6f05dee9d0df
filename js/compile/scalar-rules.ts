// Translates each instruction into steps on single elements.

import { ASSEMBLE, type Place } from "../core/assemble.js";
import type { Reduction } from "../core/device.js";
import { BOOL, FLOAT32, FLOAT64, INT32, isComplex, isInexact, strong, type Type, workingType } from "../core/dtype.js";
import { MATMUL, SHORT_DOT } from "../core/kernels.js";
import { Layout, range, replaced } from "../core/layout.js";
import { type Operation, operationOf, rowOf } from "../core/operation.js";
import { GATHER, type Selecting } from "../core/picking.js";
import { ABSOLUTE, REDUCE, REDUCE_FEW, type Reducing, SCAN, type Scanning, SQUARE } from "../core/reduce.js";
import { STEP } from "../core/step.js";
import { REDUCTIONS } from "../generated/tables.js";
import { RESCALING } from "../ops/reductions/magnitudes.js";
import type { Instruction, Term, Value } from "./plan.js";
import { KERNELS } from "./scalar-kernels.js";
import { NotScalar, type Scalar, type Scalars } from "./scalars.js";

/** The current value of each element of the slots. */
export interface Memory {
  readonly scalars: Scalars;
  /** `offset` counts as that of `value` does. */
  get(value: Value, offset: number): Scalar;
  set(value: Value, offset: number, element: Scalar): void;
  /** The values of an array, if it is a constant. */
  known(value: Value): readonly number[] | undefined;
}

const MOST_ELEMENTS = 1024;

/** The offset of each element, in C order, of a view that is broadcast to `shape`. */
export function offsetsOf(layout: Layout, start: number, shape = layout.shape): number[] {
  if (Layout.of(shape).size > MOST_ELEMENTS) throw new NotScalar();
  return shape.reduce(
    (offsets, length, axis) => {
      const own = axis - shape.length + layout.shape.length;
      const stride = layout.shape[own] === length ? layout.strides[own] : 0;
      return offsets.flatMap((offset) => range(length).map((i) => offset + i * stride));
    },
    [start],
  );
}

function read(memory: Memory, value: Value, shape = value.layout.shape): Scalar[] {
  return offsetsOf(value.layout, value.offset, shape).map((offset) => memory.get(value, offset));
}

function put(memory: Memory, target: Value, elements: readonly Scalar[]): void {
  const offsets = offsetsOf(target.layout, target.offset);
  for (const [i, offset] of offsets.entries())
    memory.set(target, offset, memory.scalars.cast(elements[i], target.type));
}

/** The lines of `value` along the axes whose bits are set, in the C order of the other axes. None may be empty. */
function linesOf(memory: Memory, value: Value, axes: number): Scalar[][] {
  const { layout } = value;
  const [along, others] = [1, 0].map((bit) =>
    range(layout.shape.length).filter((axis) => ((axes >> axis) & 1) === bit),
  );
  const line = layout.arranged(along);
  if (line.size === 0) throw new NotScalar();
  return offsetsOf(layout.arranged(others), value.offset).map((offset) =>
    read(memory, { ...value, offset, layout: line }),
  );
}

/** Takes the instruction's inputs and parameters, and gives the elements of its output in C order. */
type Rule<P> = (memory: Memory, inputs: readonly Value[], parameters: P, out: Value) => Scalar[];

function step(memory: Memory, inputs: readonly Term[], operation: Operation, out: Value, type = out.type): Scalar[] {
  const { scalars } = memory;
  const columns = inputs.map((input) =>
    typeof input === "number" ? scalars.number(input) : read(memory, input, out.layout.shape),
  );
  return offsetsOf(out.layout, 0).map((_, i) =>
    scalars.step(
      operation,
      type,
      columns.map((column) => (Array.isArray(column) ? column[i] : column)),
    ),
  );
}

function position(scalars: Scalars, line: Scalar[], keeps: string): Scalar {
  let [best, place] = [line[0], scalars.constant(INT32, [0])];
  const type = workingType(best.type);
  for (let i = 1; i < line.length; i++) {
    const stays = scalars.test(
      "logicalOr",
      BOOL,
      scalars.test(keeps, type, best, line[i]),
      scalars.test("notEqual", type, best, best),
    );
    [best, place] = [
      scalars.apply("where", type, stays, best, line[i]),
      scalars.apply("where", INT32, stays, place, i),
    ];
  }
  return place;
}

const FOLDS: Partial<Record<Reduction, string>> = {
  sum: "add",
  prod: "multiply",
  max: "maximum",
  min: "minimum",
  any: "logicalOr",
  all: "logicalAnd",
};

function reduced(scalars: Scalars, reduction: Reduction, line: Scalar[], ddof: number, out: Type): Scalar {
  const [type, fold] = [workingType(out), FOLDS[reduction]];
  if (fold) return scalars.fold(fold, type, line);
  if (reduction === "argmax" || reduction === "argmin")
    return position(scalars, line, reduction === "argmax" ? "greaterEqual" : "lessEqual");
  const mean = scalars.apply("divide", type, scalars.fold("add", type, line), line.length);
  if (reduction === "mean") return mean;
  if (isComplex(line[0].type) || !isInexact(line[0].type) || line.length <= ddof) throw new NotScalar();
  const squares = line.map((x) => scalars.apply("square", type, scalars.apply("subtract", type, x, mean)));
  const variance = scalars.apply("divide", type, scalars.fold("add", type, squares), line.length - ddof);
  return reduction === "var" ? variance : scalars.apply("sqrt", type, variance);
}

/** The 2-norm, unless its squares overflow or vanish. */
function length(scalars: Scalars, line: Scalar[], type: Type): Scalar {
  const sum = scalars.fold(
    "add",
    type,
    line.map((x) => scalars.apply("square", type, x)),
  );
  const least = 1 / RESCALING[strong(type) === FLOAT32 ? "float32" : "float64"];
  const isZero = scalars.test("logicalNot", BOOL, scalars.fold("logicalOr", BOOL, line));
  scalars.require(scalars.test("logicalOr", BOOL, scalars.test("greaterEqual", type, sum, least), isZero));
  scalars.require(scalars.test("isfinite", type, sum));
  return scalars.apply("sqrt", type, sum);
}

const reduceFew: Rule<{ code: number; filter: number; ddof: number }> = (
  memory,
  [input],
  { code, filter, ddof },
  { type },
) => {
  const [{ scalars }, line] = [memory, read(memory, input)];
  if (filter === SQUARE) return [length(scalars, line, type)];
  if (filter !== 0 && filter !== ABSOLUTE) throw new NotScalar();
  const terms = filter === 0 ? line : line.map((x) => scalars.apply("absolute", x.type, x));
  return [reduced(scalars, REDUCTIONS[code], terms, ddof, type)];
};

const reduce: Rule<Reducing> = (memory, [input], { reduction, axes, ddof }, out) =>
  linesOf(memory, input, axes).map((line) => reduced(memory.scalars, reduction, line, ddof, out.type));

const scan: Rule<Scanning> = (memory, [input], { reduction, axis }, { layout, type }) => {
  const elements = read(memory, input);
  const [stride, length] = [layout.strides[axis], layout.shape[axis]];
  for (const [i, x] of elements.entries())
    if (Math.floor(i / stride) % length > 0)
      elements[i] = memory.scalars.apply(FOLDS[reduction] as string, type, elements[i - stride], x);
  return elements;
};

function dot(scalars: Scalars, type: Type, a: Scalar[], b: Scalar[]): Scalar {
  if (a.length === 0) return scalars.number(0);
  return scalars.fold(
    "add",
    type,
    a.map((x, i) => scalars.apply("multiply", type, x, b[i])),
  );
}

const matmul: Rule<undefined> = (memory, [a, b], _, { layout: { shape }, type }) => {
  const [rows, columns] = [a, b].map((factor, i) => {
    const [{ layout }, inner] = [factor, factor.layout.shape.length - 1 - i];
    const line = layout.arranged([inner]);
    const starts = offsetsOf(new Layout(replaced(layout.shape, inner, 1), layout.strides), factor.offset, shape);
    return starts.map((offset) => read(memory, { ...factor, offset, layout: line }));
  });
  return rows.map((row, i) => dot(memory.scalars, workingType(type), row, columns[i]));
};

const assemble: Rule<readonly Place[]> = (memory, values, places, out) => {
  const elements = new Array<Scalar>(offsetsOf(out.layout, 0).length);
  for (const [i, [layout, start]] of places.entries()) {
    const piece = read(memory, values[i], layout.shape);
    for (const [k, offset] of offsetsOf(layout, start).entries()) elements[offset] = piece[k];
  }
  return elements;
};

/** An index that is known only at run time becomes a chain of selections over every element that it could name. */
const gather: Rule<Selecting> = (memory, [base, ...indices], { landing, picks, pickShape, bounds }, { type }) => {
  const { scalars } = memory;
  if (bounds !== 0) throw new NotScalar();
  // For each pick and each of its elements: the position, or a test for each position.
  const choices = picks.map(({ length }, i): (number | Scalar[])[] => {
    const known = memory.known(indices[i]);
    if (known?.every((index) => Number.isInteger(index) && index >= -length && index < length))
      return offsetsOf(indices[i].layout.contiguous, 0, pickShape).map((k) => (known[k] + length) % length);
    if (length === 0) throw new NotScalar();
    return read(memory, indices[i], pickShape).map((index) => {
      const wrapped = scalars.apply(
        "add",
        FLOAT64,
        index,
        scalars.apply("multiply", FLOAT64, scalars.test("less", FLOAT64, index, 0), length),
      );
      const tests = offsetsOf(Layout.of([length]), 0).map((k) => scalars.test("equal", FLOAT64, wrapped, k));
      scalars.require(scalars.fold("logicalOr", BOOL, tests));
      return tests;
    });
  });
  const choose = (offset: number, element: number, pick: number): Scalar => {
    if (pick === picks.length) return memory.get(base, offset);
    const [choice, at] = [
      choices[pick][element],
      (k: number): Scalar => choose(offset + k * picks[pick].stride, element, pick + 1),
    ];
    return typeof choice === "number"
      ? at(choice)
      : choice.reduce(
          (others, test, k) => (k === 0 ? others : scalars.apply("where", type, test, at(k), others)),
          at(0),
        );
  };
  const axes = range(base.layout.shape.length);
  const inner = offsetsOf(base.layout.arranged(axes.slice(landing)), 0);
  return offsetsOf(base.layout.arranged(axes.slice(0, landing)), base.offset).flatMap((outer) =>
    choices[0].flatMap((_, element) => inner.map((offset) => choose(outer + offset, element, 0))),
  );
};

const shortDot: Rule<undefined> = (memory, [a, b], _, { type }) => [
  dot(memory.scalars, type, read(memory, a), read(memory, b)),
];

const RULES = new Map<unknown, Rule<never>>([
  [STEP, step],
  [REDUCE, reduce],
  [REDUCE_FEW, reduceFew],
  [SCAN, scan],
  [MATMUL, matmul],
  [SHORT_DOT, shortDot],
  [ASSEMBLE, assemble],
  [GATHER, gather],
]);

/** Requires that an integer result equals the same calculation in floats, and is under 2^53. */
function requireExact(scalars: Scalars, integer: Scalar, float: Scalar): void {
  scalars.require(scalars.test("equal", FLOAT64, integer, float));
  scalars.require(scalars.test("less", FLOAT64, scalars.apply("absolute", FLOAT64, float), 2 ** 53));
}

/** Adds the steps of an instruction to the memory's program. */
export function unroll(memory: Memory, { meaning, inputs, outputs: [out] }: Instruction): void {
  const [{ scalars }, values] = [memory, inputs as readonly Value[]];
  if (meaning.kind === "primitive" && RULES.has(meaning.primitive)) {
    put(memory, out, (RULES.get(meaning.primitive) as Rule<unknown>)(memory, values, meaning.parameters, out));
  } else if (
    meaning.kind === "kernel" &&
    Object.hasOwn(KERNELS, meaning.name) &&
    !isComplex(out.type) &&
    out.layout.size > 0
  ) {
    put(
      memory,
      out,
      KERNELS[meaning.name](
        scalars,
        values.map((value) => read(memory, value)),
        out,
      ),
    );
  } else if (meaning.kind === "write") {
    put(memory, values[0], read(memory, values[1], values[0].layout.shape));
  } else if (meaning.kind === "assume") {
    scalars.require(read(memory, values[0])[0]);
  } else if (meaning.kind === "fit") {
    for (const element of read(memory, values[0])) {
      const whole = meaning.truncate ? scalars.apply("trunc", FLOAT64, element) : element;
      requireExact(scalars, scalars.cast(whole, meaning.type), whole);
    }
  } else if (meaning.kind === "exact") {
    const floats = step(memory, inputs, operationOf(rowOf(meaning.operation), FLOAT64, FLOAT64), out, FLOAT64);
    const integers = step(memory, inputs, meaning.operation, out);
    for (const [i, integer] of integers.entries()) requireExact(scalars, integer, floats[i]);
    put(memory, out, integers);
  } else {
    throw new NotScalar();
  }
}
