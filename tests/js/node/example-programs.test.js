// Runs the examples that load a model, on tiny checkpoints in a folder or on a local stand-in for the hub.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as np from "numlane";
import sharp from "sharp";
import { serve } from "../../../scripts/browser/server.js";
import { root } from "../../../scripts/toolchain/index.js";
import { tinyGpt2, tinyResnet } from "../support/example-models.js";

const folder = mkdtempSync(join(tmpdir(), "numlane-examples-"));
const hub = await serve({ folder });
after(() => {
  hub.close();
  rmSync(folder, { recursive: true });
});

/** Writes a model where the hub has it, and gives that folder. */
function publish(name, { weights, config }, tokenizer = {}) {
  const path = join(folder, name, "resolve/main");
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, "model.safetensors"), np.saveSafetensors(weights));
  writeFileSync(join(path, "config.json"), JSON.stringify(config));
  writeFileSync(join(path, "tokenizer.json"), JSON.stringify(tokenizer));
  return path;
}

async function run(example, ...args) {
  const env = { ...process.env, HF_ENDPOINT: hub.origin, XDG_CACHE_HOME: join(folder, "cache") };
  const { stdout } = await promisify(execFile)(process.execPath, [join(root, "examples", example), ...args], { env });
  return stdout.trimEnd();
}

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const BY_LETTER = {
  added_tokens: [],
  normalizer: null,
  pre_tokenizer: null,
  post_processor: null,
  decoder: { type: "Fuse" },
  model: { type: "BPE", vocab: Object.fromEntries(LETTERS.map((letter, id) => [letter, id])), merges: [] },
};
const spell = (ids) => ids.map((id) => LETTERS[id]).join("");
const generate = (model, ...flags) => run("generate-text.js", spell(tinyGpt2.prompt), "--model", model, ...flags);

test("generate-text.js writes what PyTorch does, until it runs out of positions", async () => {
  const model = publish("tiny/gpt2", tinyGpt2, BY_LETTER);
  assert.equal(await generate(model, "--temperature", "0"), spell(tinyGpt2.ids));
});

test("a model is downloaded once, and a seed repeats a sample", async () => {
  const published = publish("tiny/once", tinyGpt2, BY_LETTER);
  const sample = () => generate("tiny/once", "--seed", "4", "--tokens", "12", "--temperature", "2");
  const first = await sample();
  assert.equal(first.length, tinyGpt2.prompt.length + 12);
  assert.ok(!spell(tinyGpt2.ids).startsWith(first));
  rmSync(published, { recursive: true });
  assert.equal(await sample(), first);
});

test("a model that is not there is named", async () => {
  await assert.rejects(generate("tiny/missing"), /tiny\/missing\/resolve\/main\/config.json gave 404/);
  await assert.rejects(generate("./no/such/folder"), /is neither a folder nor/);
});

test("classify-image.js prints PyTorch's five likeliest classes", async () => {
  const pixels = tinyResnet.pixels.get(0).astype("uint8");
  const [height, width, channels] = pixels.shape;
  const image = join(folder, "image.png");
  await sharp(pixels.toTypedArray(), { raw: { height, width, channels } }).ensureAlpha().toFile(image);
  const printed = await run("classify-image.js", image, "--model", publish("tiny/resnet", tinyResnet));

  const chances = [...np.nn.softmax(tinyResnet.logits.get(0)).toTypedArray().entries()].sort(([, a], [, b]) => b - a);
  const lines = printed.split("\n").map((line) => line.match(/([\d.]+)% +class (\d+)/));
  assert.equal(lines.length, 5);
  for (const [rank, [, percent, index]] of lines.entries()) {
    assert.equal(Number(index), chances[rank][0]);
    assert.ok(Math.abs(percent - 100 * chances[rank][1]) < 0.06);
  }
});
