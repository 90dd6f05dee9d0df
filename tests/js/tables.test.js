// loadTable, on tables as spreadsheets, programs and people save them.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertArray, assertThrows, LONG } from "./support/arrays.js";
import { forAll } from "./support/properties.js";

function load(text, options) {
  const columns = Object.entries(np.loadTable(text, options ?? {}));
  return Object.fromEntries(columns.map(([name, column]) => [name, Array.isArray(column) ? column : column.toArray()]));
}

const TABLE = { name: ["Doe, J", "O'Neil"], day: ["2024-05-01", ""], kg: [1.5, NaN] };
const latin1 = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

const SAME_TABLE = {
  commas: ['name,day,kg\n"Doe, J",2024-05-01,1.5\nO\'Neil,,\n'],
  "a BOM, CRLF, semicolons and decimal commas": ["\ufeffname;day;kg\r\nDoe, J;2024-05-01;1,5\r\nO'Neil;;#N/A\r\n"],
  tabs: ["name\tday\tkg\nDoe, J\t2024-05-01\t1.5\nO'Neil\t\tNA"],
  "bars and spaces": ["name | day | kg\nDoe, J | 2024-05-01 | 1.5\nO'Neil |  | -"],
  "spaces and quotes": ['name  day  kg\n"Doe, J"  2024-05-01  1.5\nO\'Neil  ""  ?'],
  "a title": ["Weights, by day, 2024, draft\n\nname;day;kg\nDoe, J;2024-05-01;1.5\nO'Neil;;"],
  "a padded title and empty rows around": [
    "Weights;;\nRun;7;\n;;\nname;day;kg\nDoe, J;2024-05-01;1.5\n\nO'Neil;;\n;;\n;;\n",
  ],
  "remarks above": ["# one;two;three\n#\nname;day;kg\nDoe, J;2024-05-01;1.5\nO'Neil;;"],
  "a header as savetxt writes it": ["# Weights\n# name;day;kg\nDoe, J;2024-05-01;1.5\nO'Neil;;"],
  "a delimiter ending each row": ["name;day;kg;\nDoe, J;2024-05-01;1.5;\nO'Neil;;;"],
  "a delimiter ending each row but the header": ["name;day;kg\nDoe, J;2024-05-01;1.5;\nO'Neil;;;"],
  "a delimiter ending only the header": ["name;day;kg;\nDoe, J;2024-05-01;1.5\nO'Neil;;"],
  "a note below": ["name;day;kg\nDoe, J;2024-05-01;1.5\nO'Neil;;\nSource: none", { maxRows: 2 }],
  comments: ["name;day;kg % mass\nDoe, J;2024-05-01;1.5\n% gone\nO'Neil;;", { comments: "%" }],
  "more columns": ["KG;x;Day;name\n1.5;0;2024-05-01;Doe, J\n;0;;O'Neil", { usecols: [-1, "day", "kg"] }],
  "UTF-16": [
    Uint16Array.from("name;day;kg\nDoe, J;2024-05-01;1.5\nO'Neil;;", (each) => each.charCodeAt(0)),
    { encoding: "utf-16" },
  ],
};

for (const [name, args] of Object.entries(SAME_TABLE)) {
  test(`named columns are read with ${name}`, () =>
    assert.deepEqual(Object.entries(load(...args)), Object.entries(TABLE)));
}

const READINGS = [
  ["id,v\nA,<LOD\nB,2", { id: ["A", "B"], v: ["<LOD", "2"] }],
  ["Rain,,\nMonth,1978,1979\nJan,1,2", { Month: ["Jan"], 1978: [1], 1979: [2] }],
  ["# name,born\nada,1815\nalan,1912", { name: ["ada", "alan"], born: [1815, 1912] }],
  ["#,colour\n1,#ff0000\n#2,blue", { "#": ["1", "#2"], colour: ["#ff0000", "blue"] }],
  ["a,b\n1,2\n,\n3,4", { a: [1, NaN, 3], b: [2, NaN, 4] }],
  ["id,tags\n1,a;b\n2,c;d", { id: [1, 2], tags: ["a;b", "c;d"] }],
  [`a,b,c${"\n1,x|y,2".repeat(40)}`, { a: Array(40).fill(1), b: Array(40).fill("x|y"), c: Array(40).fill(2) }],
  ['"x" "y"\n"r1" 1 2', { "Unnamed: 0": ["r1"], x: [1], y: [2] }],
  [",a,a,a.1\n0,1,2,3", { "Unnamed: 0": [0], a: [1], "a.2": [2], "a.1": [3] }],
  ["a,b,\n1,2,\n3,4,late", { a: [1, 3], b: [2, 4], "Unnamed: 2": ["", "late"] }],
  ["address\n12 High St\n14 Low Rd", { address: ["12 High St", "14 Low Rd"] }],
  ["full name\nAda King", { "full name": ["Ada King"] }],
  ["time\tv\n2024-01-01 10:00\t5", { time: ["2024-01-01 10:00"], v: [5] }],
  [
    "code,ok,id\nNA,True,9007199254740993\nFR,False,1",
    { code: ["NA", "FR"], ok: ["True", "False"], id: ["9007199254740993", "1"] },
  ],
  ['q,n\n" a ""b""\nc ", 1 \n é ,"2"', { q: [' a "b"\nc ', "é"], n: [1, 2] }],
  ["a;b\n1.234,5;1,234", { a: [1234.5], b: [1.234] }],
  ['a,b\n"1,234",0.5\n7,"1,080.25"', { a: [1234, 7], b: [0.5, 1080.25] }],
  ["a;b\n1;2\n1\u00a0080,25;3", { a: [1, 1080.25], b: [2, 3] }],
  ['a,b\n"1,2",1', { a: ["1,2"], b: [1] }],
  ["a;b\n1,2;1.5", { a: ["1,2"], b: [1.5] }],
  ['a,b\n"1,234",1', { a: ["1,234"], b: [1] }],
  ["x\n0.5\n9007199254740993", { x: [0.5, 2 ** 53] }],
  ["a,b\n", { a: [], b: [] }],
  ["", {}],
  ["__proto__,b\nx,1", { ["__proto__"]: ["x"], b: [1] }],
];

test("each cell is read as its writer meant it", () => {
  for (const [text, columns] of READINGS) assert.deepEqual(load(text), columns, text);
});

test("loadtxt's options apply", () => {
  assert.deepEqual(load("Title\nx,1\ny,\n", { header: false }), { 0: ["x", "y"], 1: [1, NaN] });
  assert.deepEqual(load("Title,\n1,2\n3,4", { header: false }), { 0: [1, 3], 1: [2, 4] });
  assert.deepEqual(load("sep=;\nx;1\ny;2", { header: false }), { 0: ["x", "y"], 1: [1, 2] });
  assert.deepEqual(load("w,\nx,1\ny,2", { header: false }), { 0: ["w", "x", "y"], 1: [NaN, 1, 2] });
  assert.deepEqual(load("x,1\ny,2", { header: false, usecols: "1" }), { 1: [1, 2] });
  assert.deepEqual(load("a,b\n1,\n,\n", { fillingValues: 0 }), { a: [1, 0], b: [0, 0] });
  assert.deepEqual(load('a,b\n"1,234",x', { thousands: "," }), { a: [1234], b: ["x"] });
  assert.deepEqual(load("x,y\n# a,b\n1,2", { skiprows: 1 }), { "# a": [1], b: [2] });
  assert.deepEqual(load(latin1("Gr\xf6\xdfe\n\xe9"), { encoding: "latin1" }), { Größe: ["é"] });
  const converters = { day: Date.parse, 2020: (text) => text.length, 0: () => 7 };
  assert.deepEqual(load("id,day,2020\nx,1970-01-02,abc", { converters }), { id: [7], day: [86_400_000], 2020: [3] });
  const { id, name } = np.loadTable("id,name\n9007199254740993,x", { dtype: "int64" });
  assert.deepEqual([id.item({ bigint: true }), name], [9007199254740993n, ["x"]]);
  assertArray(np.loadTable("a\n1").a, "float64", [1]);
});

const REFUSED = [
  ["a,b\n1,2\n3", /line 3 has 1 column, not 2/],
  ["a,b\nx,1\nDoe, J,2", /line 3 has 3 columns, not 2.*quotes/],
  ["a,b\nx,1\nDoe, J,2", /line 3 has 3 columns/, { usecols: 0 }],
  ["a,b,c\nx,1\ny,2", /header may be line 1, with 3 names, or line 2, with 2/],
  ["Title\n1,2,3\n4,5,6", /header: false/],
  ["name,city,\nbob,Rome,\neve,Oslo,hi", /header may be line 1/],
  ["weight\n1,5\n2,5", /two numbers or one/],
  ["a,b\n1,2", /usecols names "c", but the header has \["a", "b"\]/, { usecols: "c" }],
  ["a\n1.5", /line 2.*does not fit/, { dtype: "int32" }],
  ["a,b\n,1", /line 2.*missing/, { dtype: "int32" }],
  [latin1("a\n\xe9"), /not UTF-8.*encoding/],
  [np.savez({ a: [1] }), /xlsx/],
  ["https://example.com/iris", /file name/],
  ["My data.CSV", /file name/],
];

test("where it cannot be sure, it says why", () => {
  for (const [text, pattern, options] of REFUSED) assertThrows(() => load(text, options), RangeError, pattern);
  assertThrows(() => np.loadTable("a\n1", { unpack: true }), TypeError, /unknown option/);
});

test("a column that turns to text far down keeps every cell, and columns are arrays of their own", () => {
  const rows = Array.from({ length: LONG }, (_, i) => [i, i === 900 ? "x" : `0${i}`, i === LONG - 1 ? "y" : "", -i]);
  const table = np.scope(() => np.loadTable(["a,b,c,d", ...rows.map(String)]));
  assert.deepEqual([table.b, table.c], [rows.map((row) => row[1]), rows.map((row) => row[2])]);
  table.a.dispose();
  assert.equal(table.d.item(-1), 1 - LONG);
});

test("long text keeps letters of every width, wherever they fall", () => {
  for (const lead of ["", "a", "ab", "abc"]) {
    const cells = Array.from({ length: 9000 }, (_, i) => `${lead}é字😀${"😀".repeat(i % 5)}`);
    assert.deepEqual(np.loadTable(`name\n${cells.join("\n")}`).name, cells);
  }
});

const word = fc
  .string({ unit: fc.constantFrom(..."abcXYZé字😀 ,;|\t\"'#\n-.12"), maxLength: 6 })
  .map((rest) => `w${rest}`.trim());
const number = fc.oneof(
  fc.double({ noDefaultInfinity: true }),
  fc.integer(),
  fc.integer({ min: 1990, max: 2030 }),
  fc.constant(NaN),
);
const fitsFloat = number.map((value) => (Math.abs(value) > 2 ** 53 && Math.abs(value) < 1e21 ? 1 : value + 0));

const tables = fc.integer({ min: 1, max: 40 }).chain((rows) => {
  const cells = (cell) => fc.array(cell, { minLength: rows, maxLength: rows });
  const column = fc.oneof(
    cells(fitsFloat),
    cells(fc.oneof(word, fc.constant(""))).filter((list) => list.some(Boolean)),
  );
  // An id ends each row, since rows of nothing at the end of a file are dropped.
  return fc.tuple(fc.array(column, { minLength: 1, maxLength: 5 }), cells(fc.nat()), fc.nat());
});

const styles = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|"),
  newline: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
  quotesAll: fc.boolean(),
  gap: fc.constantFrom("", "NA", "#N/A", "nan", "***"),
  title: fc.constantFrom(null, "Results", "Results of run 7", "# made by a program, in 2024"),
  pads: fc.boolean(),
  bom: fc.constantFrom("", "\ufeff"),
  ends: fc.boolean(),
});

function written(columns, { delimiter, newline, quotesAll, gap, title, pads, bom, ends }) {
  const quoted = (text) =>
    quotesAll || text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const cell = (value) => quoted(Number.isNaN(value) ? gap : String(value));
  const values = Object.values(columns);
  const rows = [Object.keys(columns), ...values[0].map((_, i) => values.map((column) => column[i]))];
  const lines = rows.map((row) => row.map(cell).join(delimiter));
  if (title) lines.unshift(quoted(title) + (pads ? delimiter.repeat(values.length - 1) : ""));
  return bom + lines.join(newline) + (ends ? newline : "");
}

test("a table written with any separator, quoting, gaps, title and line ending reads back whole", () => {
  forAll(1500, [tables, styles], ([others, ids, place], style) => {
    const values = others.toSpliced(place % (others.length + 1), 0, ids);
    const columns = Object.fromEntries(values.map((column, i) => [`col ${"abcdef"[i]}`, column]));
    const text = written(columns, style);
    assert.deepEqual(load(text), columns);
    const usecols = values.flatMap((column, i) => (typeof column[0] === "number" ? [i] : []));
    const numbers = np.loadtxt(text, { usecols, comments: null, fillingValues: NaN, unpack: true, ndmin: 2 });
    assert.deepEqual(
      numbers.toArray(),
      usecols.map((i) => values[i]),
    );
  });
});
