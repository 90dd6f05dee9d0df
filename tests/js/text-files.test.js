// loadtxt and savetxt, against NumPy and on tables as people save them.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { assertArray, assertStillWorks, assertThrows, Refusal } from "./support/arrays.js";
import { checkAgainstOracle } from "./support/oracle/check.js";
import { forAll } from "./support/properties.js";

test("np.loadtxt matches NumPy", () => checkAgainstOracle("loadtxt", np.loadtxt, { optional: ["dtype"] }));
test("np.savetxt matches NumPy", () =>
  checkAgainstOracle("savetxt", np.savetxt, { optional: ["fmt", "delimiter", "newline", "header", "footer"] }));

const TABLE = [
  [1.5, -2, 3000],
  [4, 5, 6],
];

const SAME_TABLE = {
  "commas, with a BOM and CRLF": ["\ufeff1.5,-2,3000\r\n4,5,6\r\n"],
  "semicolons and CR": ["1.5;-2;3000\r4;5;6"],
  tabs: ["a b\tc\td\n1.5\t-2\t3000\n4\t5\t6\n"],
  bars: ["a | b | c\n1.5 | -2 | 3e3\n4 | 5 | 6"],
  "spaces mixed with tabs": ["  1.5 -2\t3000\n4\t\t5   6  \n"],
  "a tab after each comma": ["1.5,\t-2,\t3000\n4,\t5,\t6"],
  quotes: ['"a;1","b ""x""","c\nd"\n"1.5", "-2" ," 3000 "\n4,5,"6"'],
  "blank rows": ["\n,,\n1.5,-2,3000\n\n \n , ,\n4,5,6\n,,\n\n"],
  "a delimiter ending each row": ["a,b,c,\n1.5,-2,3000,\n4,5,6,"],
  "a title and a header": ["sep=;\nRun 7, second try\nDate;2024-05-01;\n\nt (s);x1;Größe\n1.5;-2;3000\n4;5;6"],
  "a title over spaces": ["Results of run 7\nt x y\n1.5 -2 3000\n4 5 6"],
  "typographic signs and spaces": ["1.5,\u22122,\u00a03000\n4,5,6"],
  "decimal commas": ["1,5;-2;3.000,0\n4;5;6", { decimal: ",", thousands: "." }],
  "quoted thousands": ['1.5,-2,"3,000"\n4,5,6', { thousands: "," }],
  "a column of names": ['who,a,b,c\n"Doe, J",1.5,-2,3000\nO"Neil,4,5,6', { usecols: [1, 2, 3] }],
  "a header of numbers": ["id,2020,2021\n1.5,-2,3000\n4,5,6", { skiprows: 1 }],
  "a footer": ["1.5,-2,3000\n4,5,6\nTotal,3,3006", { maxRows: 2 }],
  lines: [["1.5 -2 3000\n", "4 5 6"]],
  "bytes with a Latin-1 header": [Uint8Array.from("\xb5m,\xe9,c\n1.5,-2,3000\n4,5,6", (each) => each.charCodeAt(0))],
  "UTF-16": [Uint16Array.from("\ufeff1.5\t-2\t3000\n4\t5\t6", (each) => each.charCodeAt(0)), { encoding: "utf-16" }],
};

for (const [name, args] of Object.entries(SAME_TABLE)) {
  test(`a table is read with ${name}`, () => assertArray(np.loadtxt(...args), "float64", TABLE));
}

const UNSURE = [
  ["id,2020,2021\n1,2,3", /line 1, column 0: "id".*skiprows: 1/],
  [",0,1\n0,5,6", /line 1, column 0.*skiprows: 1/],
  ["2024\n1,2\n3,4", /line 1.*skiprows: 1/],
  ["a,b\n1,oops\n3,4", /line 2, column 1: "oops"/],
  ["a,b\nNA,NA\n3,4", /line 2, column 0: "NA" is missing.*fillingValues/],
  ["1,2\n#N/A,4", /line 2, column 0: "#N\/A" is missing/],
  ["1\t\t3\n4\t5\t", /line 1, column 1: "" is missing/],
  ["a,b,c\n1,2,\n4,5,", /line 2, column 2: "" is missing/],
  ["1\t\n\t4", /line 2, column 0: "" is missing/],
  ["weight\nabout 5\n6", /line 2, column 0: "about"/],
  ["t,x\ns,m\n1,2", /line 2, column 0: "s".*only one line/],
  ["1,2\n3,4\nSource: a survey", /line 3, column 0.*maxRows: 2/],
  ["data/iris.csv", /file name/],
  ["PK\x03\x04\x14\0", /xlsx/],
  ["<!DOCTYPE html>\n<p>404", /web page/],
  ["weight\n５\n6", /line 2, column 0: "５"/],
  ["1,2,\n4,5,6", /line 2 has 3 columns, not 2/],
  ["price\n$5\n6", /line 2, column 0: "\$5".*converters/],
  ["name,x\nbob,1\neve,2", /line 2, column 0: "bob".*usecols/],
  ["a,b\nc,d", /line 2, column 0: "c" is not a number/],
  ["a,b\n", /line 1, column 0: "a" is not a number/],
  ["a;b\n1,5;2", /line 2, column 0: "1,5".*\{ decimal: "," \}$/],
  ["a;b\n1,234;2", /line 2.*\{ decimal: "," \} or \{ thousands: "," \}/],
  ["weight\n1,5\n2,5", /line 2: "1,5" may be two numbers or one.*delimiter.*decimal/],
  ['"a\nb",c\n1,2\n3,4\r\n\r\nTotal,6', /line 6, column 0: "Total"/],
  ["1,2\n3,4\n5", /line 3 has 1 column, not 2/],
  ["1\0,\x002\0", /NUL.*UTF-16.*encoding/],
];

test("where it cannot be sure, the error names the line and the option", () => {
  for (const [text, pattern] of UNSURE) assertThrows(() => np.loadtxt(text), RangeError, pattern);
  assertThrows(() => np.loadtxt("title\nx\n1", { skiprows: 1 }), RangeError, /line 2, column 0: "x"/);
  assertThrows(() => np.loadtxt("1.5;2", { decimal: "," }), RangeError, /line 1/);
  assertThrows(() => np.loadtxt("1\n300", "uint8"), RangeError, /line 2.*"300" does not fit the dtype/);
  assertThrows(() => np.loadtxt("9007199254740993.0", "int64"), RangeError, /does not fit/);
});

const FILLED = { fillingValues: NaN };

const EVERY_ROW = [
  ["site,temp\na,\nb,\nc,3", { usecols: 1, ...FILLED }, [NaN, NaN, 3]],
  ["a,\nb,\nc,3", { usecols: 1, ...FILLED }, [NaN, NaN, 3]],
  ["a,b\n1,2\n,\n3,4\n,", { usecols: 0, ...FILLED }, [1, NaN, 3, NaN]],
  ['x\n1\n""\n\n3', FILLED, [1, NaN, 3]],
  ["colour,x\n#ff0000,1\nblue,3", { usecols: 1, comments: null }, [1, 3]],
  ["colour,x\n#ff0000,1\nblue,3", { usecols: 1, comments: "#" }, 3],
  ["#id,x\n# a,1\nb,2\nc,3", { usecols: 1 }, [2, 3]],
  ["#1,2\n3,4", {}, [3, 4]],
  ["Month,1978,1979\nJan,1,2", { usecols: ["1978", "1979"] }, [1, 2]],
  ["ada,1815,1852\nalan,1912,1954", { usecols: 2 }, [1852, 1954]],
  ["Title,,\nid,a,b\nx,1,2\ny,3,4", { usecols: ["B"] }, [2, 4]],
  ["# t x\n1 2\n3 4", { usecols: "x" }, [2, 4]],
  ["a\tb\n1 234\t5 678", { thousands: " " }, [1234, 5678]],
  ["1 234\n5 678", { thousands: " " }, [1234, 5678]],
  ["1.5D+03 -2d-1", {}, [1500, -0.2]],
  ["1 *** 3", FILLED, [1, NaN, 3]],
  ["day,n\nMon,1", { converters: { day: (day) => day.length } }, [3, 1]],
];

test("no row is lost or invented", () => {
  for (const [text, options, values] of EVERY_ROW) assertArray(np.loadtxt(text, options), "float64", values);
});

const TWO_READINGS = [
  ["id,v\nA,<LOD\nB,2\nC,3", { usecols: 1 }, /line 2, column 1: "<LOD"/],
  ["id,v,\nA,<LOD,x\nB,2,y", { usecols: 1 }, /line 2, column 1: "<LOD"/],
  ["v\n<LOD\n2", { skiprows: 1 }, /line 2, column 0: "<LOD"/],
  ["1,2\n3,4\n<LOD,6", {}, /line 3, column 0: "<LOD"/],
  ["1,2\n3,4,5\n6,7", {}, /line 2 has 3 columns/],
  ["name,x\nbob,1\neve,2", { skiprows: 1 }, /line 2, column 0: "bob".*loadTable/],
  ["colour,x\n#ff0000,1\nblue,3", { usecols: 1 }, /line 2.*a row or a comment/],
  ["flat,x\nno. #4,1", { usecols: 1 }, /line 2.*comments: null/],
  ["a\tb\n1 234\t5 678", {}, /line 2, column 0.*thousands: " "/],
];

test("a line that may be data is refused, and no option is advised that would drop it", () => {
  for (const [text, options, pattern] of TWO_READINGS) {
    assertThrows(() => np.loadtxt(text, options), RangeError, pattern);
    assertThrows(() => np.loadtxt(text, options), RangeError, /^(?!.*(skiprows|maxRows))/);
  }
  for (const text of ["Month,1978,1979\nJan,1,2", "id,5,10\n1,2,3", ",0,1\nx,5,6"])
    assertThrows(() => np.loadtxt(text, { usecols: [1, 2] }), RangeError, /line 1 may be a header.*skiprows: 0/);
});

test("missing values can be filled, and fields converted", () => {
  assertArray(np.loadtxt("a,b,c\n1,,\nNA,#N/A,6", { fillingValues: -1 }), "float64", [
    [1, -1, -1],
    [-1, -1, 6],
  ]);
  const converters = { 0: (day) => Date.parse(day) / 86_400_000, [-1]: (text) => text.length };
  const text = 'day,n,note\n1970-01-03,5,"a ""b"", c"\n1970-02-01,6,';
  assertArray(np.loadtxt(text, { dtype: "int32", converters }), "int32", [
    [2, 5, 8],
    [31, 6, 0],
  ]);
  assertArray(np.loadtxt("ff 10\n1 a", { converters: (hex) => parseInt(hex, 16), usecols: [1, 0] }), "float64", [
    [16, 255],
    [10, 1],
  ]);
  assertThrows(() => np.loadtxt("1\n2", { converters: String }), TypeError, /line 1.*not a number/);
  assert.equal(np.savetxt([12.5], "%.1f%%"), "12.5%\n");
  assertArray(np.loadtxt("TRUE,false,2", "bool"), "bool", [true, false, true]);
  assertArray(np.loadtxt(np.savetxt([1, -2]), "int8"), "int8", [1, -2]);
});

test("any floats come back from text, however it is laid out", () => {
  const rows = fc.array(fc.tuple(fc.double(), fc.double({ min: -1e6, max: 1e6 }), fc.float()), { minLength: 1 });
  const options = fc.record({
    fmt: fc.constantFrom("%.18e", "%s", "%.17g", '"%+26.17E"'),
    delimiter: fc.constantFrom(" ", ",", ";", "\t", ", "),
    newline: fc.constantFrom("\n", "\r\n", "\n\n"),
    header: fc.constantFrom("", "Some title\nx,y,z"),
    comments: fc.constantFrom("# ", ""),
  });
  forAll(400, [rows, options], (table, chosen) => {
    assert.deepEqual(np.loadtxt(np.savetxt(table, chosen), { ndmin: 2 }).toArray(), table);
  });
});

function refusesOrGives(call, check) {
  try {
    check(call());
  } catch (error) {
    assert.ok(error instanceof Refusal, `${error}`);
  }
}

test("any text and any format are refused or handled", () => {
  const textOf = (pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
  const text = textOf([
    ..."0123456789.,,;;\t  \n\n\r\"'#-+ej()|\0é\u2212",
    "nan",
    "1e400",
    "#N/A",
    "99999999999999999999",
  ]);
  const options = fc.record(
    {
      dtype: fc.constantFrom("int8", "uint64", "bool", "complex64"),
      delimiter: fc.constantFrom(null, ",", "\t", ";;", "e", '"'),
      comments: fc.constantFrom(null, " #", ["-", "1e"], ""),
      usecols: fc.array(fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constant("e")), { maxLength: 3 }),
      converters: fc.constantFrom(() => 1, { 1: () => 1 }),
      skiprows: fc.nat(2),
      decimal: fc.constant(","),
      thousands: fc.constantFrom(" ", "."),
      fillingValues: fc.constantFrom(0, NaN),
    },
    { requiredKeys: [] },
  );
  forAll(6000, [text, fc.oneof(fc.constant({}), options), fc.boolean()], (given, chosen, header) => {
    refusesOrGives(
      () => np.loadtxt(given, { ...chosen, ndmin: 2 }),
      (table) => assert.ok(table.length <= given.length),
    );
    refusesOrGives(
      () => np.loadTable(given, { ...chosen, header }),
      (table) => assert.ok(new Set(Object.values(table).map((column) => column.length)).size <= 1),
    );
  });
  const value = fc.oneof(fc.double(), fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n), fc.boolean());
  const fmt = fc.tuple(
    fc.string({ unit: fc.constantFrom(..."-+ #0129.l%"), maxLength: 5 }),
    fc.constantFrom(..."defgGsxo%é"),
  );
  forAll(3000, [value, fmt], (x, parts) =>
    refusesOrGives(
      () => np.savetxt([x], `%${parts.join("")}`),
      (written) => assert.match(written, /\n$/),
    ),
  );
  assertStillWorks();
});

test("text longer than a string can be is refused beforehand", () => {
  assertThrows(() => np.savetxt(np.zeros([10 ** 6]), "%1000d"), RangeError, /512 MiB/);
});
