// Every function against the values that tests/oracle/generate.py took from NumPy and SciPy.
import { test } from "node:test";
import { EXPORTS } from "./support/exports.js";
import { checkAgainstOracle } from "./support/oracle/check.js";
import { SIGNATURES } from "./support/signatures.js";
import { TESTED_ELSEWHERE } from "./support/tested-elsewhere.js";

const withoutCases = Object.values(TESTED_ELSEWHERE).flat();

for (const [name, signature] of SIGNATURES) {
  if (withoutCases.includes(name)) continue;
  const anyValues = name.startsWith("empty");
  test(`np.${name} matches NumPy`, () => checkAgainstOracle(name, EXPORTS.get(name), { ...signature, anyValues }));
}

function set(a, ...rest) {
  a.set(...rest);
  return a;
}

const at =
  (method) =>
  (a, ...rest) =>
    a.at(...rest.slice(0, -1))[method](rest.at(-1));

const METHODS = {
  toString: String,
  get: (a, ...index) => a.get(...index),
  set,
  "at.set": at("set"),
  "at.add": at("add"),
  "at.min": at("min"),
  "at.max": at("max"),
};

for (const [method, fn] of Object.entries(METHODS)) {
  test(`NdArray.${method} matches NumPy`, () => checkAgainstOracle(`NdArray.${method}`, fn, { mutates: fn === set }));
}
