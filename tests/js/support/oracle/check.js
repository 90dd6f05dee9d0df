import assert from "node:assert/strict";
import * as np from "numlane";
import { withConfig } from "../arrays.js";
import { mismatch, show } from "./compare.js";
import { formsOf } from "./forms.js";
import { casesOf, Throws } from "./generated.js";

const REPORTED_FAILURES = 12;

function describe(value) {
  if (Array.isArray(value)) return `[${value.slice(0, 8).map(describe).join(", ")}${value.length > 8 ? ", …" : ""}]`;
  return typeof value === "string" || String(value) === "[object Object]" ? JSON.stringify(value) : show(value);
}

export function describeCall(name, { args, options }) {
  return `${name}(${[...args.map(describe), ...options.map(([key, value]) => `${key}: ${describe(value)}`)].join(", ")})`;
}

function changedInput(inputs) {
  const isChanged = ({ stored, array }) =>
    stored.base === stored.shape && mismatch(array, stored, { args: [], tolerance: { ulp: 0, floor: 0 } }, {});
  return inputs.some(isChanged) ? "changed an argument" : undefined;
}

function problemOf({ call, made, isOut }, testCase, { anyValues, mutates, verify }) {
  const { args, named, inputs } = made;
  const { expected, promotion } = testCase;
  let actual;
  try {
    actual = promotion === "all" ? call() : withConfig({ promotion }, call);
  } catch (error) {
    return expected instanceof Throws && error instanceof expected.errorClass ? changedInput(inputs) : `threw ${error}`;
  }
  if (expected instanceof Throws) return `did not throw a ${expected.errorClass.name}`;
  const problem = mismatch(actual, expected, testCase, { anyValues, isOut }) ?? verify?.(actual, args, named, expected);
  if (problem || mutates) return problem;
  return inputs.some(({ array }) => array === actual) ? "returned its argument's handle" : changedInput(inputs);
}

function firstProblem(fn, signature, testCase) {
  for (const form of formsOf(fn, signature, testCase)) {
    const problem = problemOf(form, testCase, signature);
    if (problem) return `${form.label}: ${problem}`;
  }
  return undefined;
}

/**
 * Runs every generated case of `name` through `fn`, in every form that its signature allows.
 * Beyond a row of `SIGNATURES`, the signature may say that `fn` `mutates` or that it may give `anyValues`, and
 * may `verify` the results whose values are free.
 */
export async function checkAgainstOracle(name, fn, signature) {
  const failures = [];
  let count = 0;
  for await (const testCase of casesOf(name)) {
    const problem = np.scope(() => firstProblem(fn, signature, testCase));
    if (problem) failures.push(`${describeCall(name, testCase)}, ${problem}`);
    count++;
  }
  assert.notEqual(count, 0);
  if (failures.length > 0) {
    assert.fail([`${failures.length} of ${count} cases failed`, ...failures.slice(0, REPORTED_FAILURES)].join("\n"));
  }
}
