// Sorting, searching and counting, against wasm.
import { test } from "node:test";
import * as np from "numlane";
import { nameOf, noise } from "../js/support/arrays.js";
import { assertSameAsWasm, wholeNumbers as numbers, requireGpu } from "./support/devices.js";

await requireGpu();

const line = noise([9001], "float32").at([5, 4000]).set(NaN).at([6, 7, 8]).set([-Infinity, 0, -0]);
const finite = noise([9001], "float32");
const classes = numbers([9001], "int32").add(4);

const PROGRAMS = [
  (on) => np.sort(on(line)),
  (on) => on(line).argsort(),
  // Few distinct values show whether equal ones keep their order.
  ...[[1], [1024], [1025], [2049], [700, 3], [5, 513], [3, 2500], [0, 4]].map((shape) =>
    Object.assign((on) => on(numbers(shape)).argsort(), { label: `argsort of [${shape}]` }),
  ),
  (on) => np.sort(on(numbers([1100, 3], "int8")), 0),
  (on) => np.sort(on(numbers([40, 9], "float16")).get("1:")),
  (on) => np.topk(on(numbers([3, 1500])), 7)[1],
  (on) => np.topk(on(line), 40, { largest: false })[0],
  (on) => np.lexsort([on(finite), on(classes)]),

  (on) => np.searchsorted(on(np.sort(line)), on(line)),
  (on) => np.searchsorted(on(np.sort(classes)), on(numbers([7, 9]).div(2)), "right"),
  (on) => np.searchsorted(on(classes.astype("uint8")), [-1, 3, 300], { sorter: on(classes.argsort()) }),
  (on) => np.searchsorted(np.zeros([0], "float32"), on(finite)),

  (on) => np.bincount(on(classes), { minlength: 12 }),
  (on) => np.bincount(on(classes), on(numbers([9001])), 9).astype("float32"),
  (on) => np.histogram(on(line), 17, [-0.5, 0.75])[0],
  (on) => np.histogram(on(numbers([9001])), 8)[0],
  (on) => np.histogram(on(numbers([9001])), 8)[1],
  (on) => np.histogram(on(np.ones([5], "float32")), 4)[0],
  (on) => np.histogram(on(classes), [0, 1, 4, 8], { weights: on(numbers([9001])) })[0],
  (on) =>
    np.histogram2d(
      on(finite),
      on(line),
      [3, 5],
      [
        [-1, 1],
        [0, 0.5],
      ],
    )[0],
];

for (const program of PROGRAMS) test(program.label ?? nameOf(program), () => assertSameAsWasm(program));

test("a histogram's density", () =>
  assertSameAsWasm((on) => np.histogram(on(numbers([9001])), 4, { density: true })[0].astype("float32"), 1e-6));
