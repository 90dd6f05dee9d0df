import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { pageOf } from "../../../scripts/reference/page.js";
import { readSections } from "../../../scripts/reference/sections.js";
import { EXPORTS } from "../support/exports.js";

const INTERNAL = ["constructor", "buffer", "array"];

const sections = readSections();
const page = pageOf(sections);

test("docs/api.md is up to date", () => {
  const written = readFileSync(new URL("../../../docs/api.md", import.meta.url), "utf8");
  assert.ok(written === page, "docs/api.md is stale: run `npm run docs`");
});

test("every export and every method has a doc comment", () => {
  const missing = sections.flatMap(({ title, intro, entries }) => {
    const isClass = intro !== undefined;
    // A class's properties, and the methods that JavaScript defines, may speak for themselves.
    const needed = entries.filter(
      ({ name, forms }) => !isClass || (forms[0].includes("(") && !/^to(String|JSON)$/.test(name)),
    );
    const names = needed.filter(({ doc }) => doc === "").map(({ name }) => `${title}: ${name}`);
    return intro === "" ? [title, ...names] : names;
  });
  assert.deepEqual(missing, []);
});

test("everything that the built package has is in the reference", () => {
  const listed = new Set(
    sections.flatMap(({ title, entries }) => [title, ...entries.map(({ name }) => `${title}.${name}`)]),
  );
  const inNp = (name) => [...listed].some((entry) => entry === name || entry.endsWith(`.${name}`));
  assert.deepEqual(
    [...EXPORTS.keys()].filter((name) => !inNp(name)),
    [],
  );
  assert.deepEqual(
    Object.keys(torch).filter((name) => !listed.has(name) && !listed.has(`numlane/torch.${name}`)),
    [],
  );
  for (const instance of [np.ones(1), torch.ones(1)]) {
    const owner = instance.constructor;
    const isInternal = (name) => INTERNAL.includes(name) || Object.hasOwn(instance, name);
    const members = Object.getOwnPropertyNames(owner.prototype).filter((name) => !isInternal(name));
    const title = owner === np.NdArray ? "NdArray" : "Tensor";
    assert.deepEqual(
      members.filter((name) => !listed.has(`${title}.${name}`)),
      [],
    );
  }
});

test("functions show their parameters' names, however they are declared", () => {
  for (const call of [
    "sum(a, axis?, dtype?, keepdims?, initial?, where?, { out })",
    "add(x1, x2, { dtype, out, where, casting })",
    "mul(x2, { dtype, out, where, casting })",
    "where(condition, x, y)",
    "normal(loc?, scale?, size?)",
    "permute(input, ...dims): Tensor",
    "view(...shape): Tensor",
  ]) {
    assert.ok(page.includes(`\`${call}\``), call);
  }
  assert.doesNotMatch(page, /\(value, value/);
});
