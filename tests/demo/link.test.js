import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { tsImport } from "tsx/esm/api";

const { codeIn, linkTo } = await tsImport("../../www/code/link.ts", import.meta.url);
globalThis.location = new URL("http://localhost/");

const TOO_LONG = /200 kB of code at most/;
const hashOf = (code) => `#/code/${deflateSync(code).toString("base64url")}`;

test("a link carries 200 kB, and not a byte more", async () => {
  // Random letters hardly compress, so they make a long link.
  const code = Array.from({ length: 200_000 }, () => String.fromCharCode(Math.random() * 128)).join("");
  assert.equal(await codeIn(new URL(await linkTo(code)).hash), code);
  await assert.rejects(linkTo(`${code};`), TOO_LONG);
  await assert.rejects(codeIn(hashOf(`${code};`)), TOO_LONG);
});

test("a link that is too long, or inflates too far, is refused", async () => {
  await assert.rejects(codeIn(`#/code/${"A".repeat(1e6)}`), TOO_LONG);
  await assert.rejects(codeIn(hashOf(Buffer.alloc(5e6))), TOO_LONG);
});
