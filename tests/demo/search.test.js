// The search by meaning, with a tiny model of seeded weights in place of the hub's.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { sentenceVector } from "../../examples/models/minilm.js";
import { alerts, MARKUP, mounted, shows, startPlayground } from "./playground.js";

const HUB = "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/";
const open = await startPlayground({ mocked: [HUB] });

const TOKENS = ["[UNK]", "[CLS]", "[SEP]", "red", "green", "apple", "boat"];
const TOKENIZER = {
  added_tokens: [],
  normalizer: { type: "BertNormalizer", lowercase: true },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
  decoder: null,
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
  },
};

function tinyWeights(width = 24) {
  const rng = np.random.defaultRng(1);
  const weights = {};
  const add = (name, ...shape) => {
    weights[`${name}.weight`] = rng.normal(0, 0.3, shape).astype("float32");
  };
  for (const [name, rows] of Object.entries({ word: TOKENS.length, position: 256, token_type: 2 })) {
    add(`embeddings.${name}_embeddings`, rows, width);
  }
  add("embeddings.LayerNorm", width);
  for (const name of ["query", "key", "value"]) add(`encoder.layer.0.attention.self.${name}`, width, width);
  add("encoder.layer.0.intermediate.dense", width, width);
  for (const name of ["attention.output", "output"]) {
    add(`encoder.layer.0.${name}.dense`, width, width);
    add(`encoder.layer.0.${name}.LayerNorm`, width);
  }
  return weights;
}

test("the search by meaning", async (t) => {
  const weights = tinyWeights();
  const checkpoint = Buffer.from(np.saveSafetensors(weights));
  const page = await open(t, "search");
  const button = page.locator("#search-model");
  const matches = () =>
    page
      .locator("#search-matches li")
      .evaluateAll((rows) => rows.map((row) => [row.firstChild.textContent, row.lastChild.textContent]));

  let requests = 0;
  const serve = (route, body) => route.fulfill({ body, headers: { "Access-Control-Allow-Origin": "*" } });
  let answerWeights;
  await page.route(`${HUB}**`, (route) => {
    requests++;
    return route.request().url().endsWith(".json") ? serve(route, JSON.stringify(TOKENIZER)) : answerWeights(route);
  });
  async function reload() {
    await page.reload();
    await mounted(page, "search");
  }

  await t.test("downloads nothing unasked", async () => {
    await reload();
    await page.getByLabel("Look for").fill("Red apple");
    assert.match(await button.textContent(), /^Download/);
    assert.equal(requests, 0);
  });

  await t.test("says that a download failed, or came damaged", async () => {
    answerWeights = (route) => route.abort();
    await button.click();
    await shows(page, ".notice", "huggingface.co is out of reach");
    answerWeights = (route) => serve(route, checkpoint.subarray(0, 5000));
    await page.getByRole("button", { name: "Try again" }).click();
    await page.getByRole("alert").filter({ hasText: "could not be loaded", hasNotText: "out of reach" }).waitFor();
  });

  await t.test("cancels a download that stalls", async () => {
    answerWeights = () => {};
    await Promise.all([page.waitForRequest(/safetensors$/), button.click()]);
    await page.getByRole("button", { name: "Cancel" }).click();
    await shows(page, "#search-model", "Download");
  });

  await t.test("shows its progress, and then ranks the visitor's sentences", async () => {
    const sentences = { "green boat": [1, 4, 6, 2], "red apple": [1, 3, 5, 2], "red boat": [1, 3, 6, 2] };
    // This one is cut to the model's 256 tokens.
    sentences["boat ".repeat(300).trim()] = [1, ...Array(254).fill(6), 2];
    await page.getByLabel("Sentences, one a line").fill(`${Object.keys(sentences).join("\n\n")}\nred boat`);
    await page.locator("#search-status").evaluate((status) => {
      globalThis.said = "";
      new MutationObserver(() => (globalThis.said += status.value)).observe(status, { childList: true });
    });
    answerWeights = (route) => serve(route, checkpoint);
    await button.click();
    await shows(page, "#search-caption", "The closest of 4.");
    assert.match(await page.evaluate(() => globalThis.said), /Downloaded ([\d.]+ kB) of \1/);

    const query = sentenceVector(weights, sentences["red apple"]);
    const scores = Object.entries(sentences).map(([text, ids]) => [
      text,
      Number(sentenceVector(weights, ids).dot(query)),
    ]);
    const expected = scores.sort((a, b) => b[1] - a[1]).map(([text, score]) => [text, score.toFixed(2)]);
    assert.deepEqual(expected[0], ["red apple", "1.00"]);
    assert.deepEqual(await matches(), expected);
    assert.deepEqual(await alerts(page), []);

    await page.getByLabel("Sentences, one a line").fill(MARKUP);
    await shows(page, "#search-matches", MARKUP);
  });

  /** Reloads with a worker that runs `code` first. */
  async function reloadWith(code) {
    await page.route("**/search-worker.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${code};${await response.text()}` });
    });
    await reload();
    await page.unroute("**/search-worker.js");
  }

  await t.test("keeps the model when loading it fails, or is cancelled", async () => {
    const before = requests;
    await reloadWith(`Response.prototype.arrayBuffer = () => Promise.reject(new RangeError("No memory"))`);
    await shows(page, ".notice", "No memory");
    await reloadWith("Response.prototype.arrayBuffer = () => new Promise(() => {})");
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: "Load the model", exact: true }).click();
    await shows(page, "#search-caption", "The closest of");
    assert.equal(requests, before);
  });

  await t.test("replaces a kept file that is damaged, but only when asked", async () => {
    await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      for (const request of await cache.keys()) await cache.put(request, new Response("?"));
    });
    const before = requests;
    await reload();
    await shows(page, ".notice", "could not be loaded");
    assert.equal(requests, before);
    await button.click();
    await shows(page, "#search-caption", "The closest of");
  });

  await t.test("keeps the model until it is removed", async () => {
    const before = requests;
    await reload();
    await shows(page, "#search-caption", "The closest of");
    await page.getByRole("button", { name: "Remove the model" }).click();
    await shows(page, "#search-model", "Download");
    assert.deepEqual(await page.evaluate(() => caches.keys()), []);
    assert.equal(requests, before);
  });
});
