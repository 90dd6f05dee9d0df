// Every function against the values that tests/oracle/generate.py took from NumPy and SciPy.
import { test } from "node:test";
import { EXPORTS } from "./support/exports.js";
import { ADAPTERS } from "./support/oracle/adapters.js";
import { checkAgainstOracle } from "./support/oracle/check.js";
import { METHODS } from "./support/oracle/methods.js";
import { VERIFIERS } from "./support/oracle/verifiers.js";
import { SIGNATURES } from "./support/signatures.js";
import { TESTED_ELSEWHERE } from "./support/tested-elsewhere.js";

const withoutCases = Object.values(TESTED_ELSEWHERE).flat();

for (const [name, signature] of SIGNATURES) {
  if (withoutCases.includes(name)) continue;
  const anyValues = name.startsWith("empty");
  const fn = ADAPTERS[name] ?? EXPORTS.get(name);
  test(`np.${name} matches NumPy`, () =>
    checkAgainstOracle(name, fn, { ...signature, anyValues, verify: VERIFIERS[name] }));
}

for (const [method, fn] of Object.entries(METHODS)) {
  test(`NdArray.${method} matches NumPy`, () =>
    checkAgainstOracle(`NdArray.${method}`, fn, { mutates: method === "set" }));
}
