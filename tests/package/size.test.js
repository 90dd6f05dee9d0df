// What an app's users download.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { SIDE_MODULES } from "../../scripts/build/wasm.js";
import { installPacked } from "./app.js";
import { BUNDLERS } from "./bundlers.js";

/** For each wasm module that an app may leave out, the names that need it. The first needs no other. */
const NEEDED_BY = {
  fft: ["fft.rfft", "fft"],
  linalg: ["linalg.solve", "linalg", "poly", "polyfit", "roots"],
  ndimage: ["image.resize", "image", "ndimage"],
  random: ["random.defaultRng", "random"],
  signal: ["signal.lfilter", "signal"],
  special: ["special.stdtr", "special"],
  files: [
    "load",
    "loadSafetensors",
    "loadTable",
    "loadtxt",
    "save",
    "saveSafetensors",
    "savetxt",
    "savez",
    "savezCompressed",
  ],
};

/** A formula can name any array function, so `evaluate` needs every module but that of files. */
const NEEDED_BY_FORMULAS = ["fft", "linalg", "ndimage", "random", "special"];

/** The names of `torch` that need the random module. */
const DRAWING = "globalGenerator manualSeed nn normal rand randint randintLike randLike randn randnLike randperm".split(
  " ",
);

const { app } = installPacked();

/** Writes a script that keeps these names of `np`, and of `torch`, from being dropped. Gives its name. */
function scriptUsing(title, names, torchNames = Object.keys(torch).filter((name) => !DRAWING.includes(name))) {
  const imports = `import * as np from "numlane"; ${torchNames.length > 0 ? 'import * as torch from "numlane/torch";' : ""}`;
  const uses = [...names.map((name) => `np.${name}`), ...torchNames.map((name) => `torch.${name}`)].join(", ");
  writeFileSync(join(app, `${title}.js`), `${imports} globalThis.used = [${uses}];`);
  return `${title}.js`;
}

const coreNames = Object.keys(np).filter((name) => ![...Object.values(NEEDED_BY).flat(), "evaluate"].includes(name));
const CORE = scriptUsing("core", coreNames);
const EVERYTHING = scriptUsing("everything", Object.keys(np), Object.keys(torch));

/** The contents of a site's files, by their URLs' paths. */
function filesOf(site) {
  const files = readdirSync(site, { recursive: true }).filter((path) => /\.\w+$/.test(path));
  return new Map(files.map((path) => [`/${path.replaceAll("\\", "/")}`, readFileSync(join(site, path))]));
}

function assertGzipped(t, files, limit) {
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${(bytes / 1000).toFixed(1)} KB`);
  assert.ok(bytes <= limit, `it is ${bytes} bytes`);
}

const embedded = new Map();
for (const name of ["core", ...SIDE_MODULES]) {
  embedded.set(name, (await import(`../../js/generated/${name}-bytes.js`)).text);
}

/** A stretch of a module's text that is in no other's, and in which a minifier has nothing to escape. */
function fingerprintOf(name) {
  const others = [...embedded].filter(([other]) => other !== name);
  const stretches = embedded.get(name).match(/[^\\`<>]{100}/g);
  return stretches.find((stretch) => others.every(([, text]) => !text.includes(stretch)));
}

const modulesIn = (files) =>
  [...embedded.keys()].filter((name) => files.some((file) => file.includes(fingerprintOf(name))));

/** What a page loads at once. The GPU's module and the worker are fetched only by those who start them. */
async function loadedAtOnce(script) {
  const files = filesOf(await BUNDLERS.Vite(app, script));
  return [...files].filter(([path]) => files.get("/index.html").includes(path)).map(([, file]) => file);
}

test("an app that adds two arrays starts with at most 320 KB, gzipped, from Vite", async (t) => {
  assertGzipped(t, await loadedAtOnce(scriptUsing("adding", ["add"], [])), 320_000);
});

test("an app that uses all of the core starts with at most 400 KB, gzipped, from Vite", async (t) => {
  const atOnce = await loadedAtOnce(CORE);
  assert.deepEqual(modulesIn(atOnce), ["core"]);
  assertGzipped(t, atOnce, 400_000);
});

test("an app that uses everything is at most 1,200 KB, gzipped, from Vite, with what it loads later", async (t) => {
  const files = [...filesOf(await BUNDLERS.Vite(app, EVERYTHING)).values()];
  assert.deepEqual(modulesIn(files).sort(), ["core", ...Object.keys(NEEDED_BY)].sort());
  assertGzipped(t, files, 1_200_000);
});

test("an app that evaluates formulas ships the wasm of all that they can name, from Vite", async () => {
  const files = [...filesOf(await BUNDLERS.Vite(app, scriptUsing("formulas", ["evaluate"], []))).values()];
  assert.deepEqual(modulesIn(files).sort(), ["core", ...NEEDED_BY_FORMULAS]);
});

test("an app that uses all of np.image but resize ships no optional wasm, from Vite", async () => {
  const names = Object.keys(np.image).flatMap((name) => (name === "resize" ? [] : `image.${name}`));
  assert.deepEqual(modulesIn([...filesOf(await BUNDLERS.Vite(app, scriptUsing("images", names, []))).values()]), [
    "core",
  ]);
});

test("an app that names only the special functions of the core ships no more wasm, from Vite", async () => {
  const script = scriptUsing("erf", ["special.erf", "special.gammaln"]);
  assert.deepEqual(modulesIn([...filesOf(await BUNDLERS.Vite(app, script)).values()]), ["core"]);
});

test("an app on numlane/fetch does not ship the embedded core as well", async () => {
  assert.ok(!modulesIn([...filesOf(await BUNDLERS.Vite(app, "fetched.js")).values()]).includes("core"));
});

for (const [bundler, bundle] of Object.entries(BUNDLERS)) {
  const shipped = async (script) => modulesIn([...filesOf(await bundle(app, script)).values()]);

  test(`${bundler} ships no optional wasm to an app that uses only the core`, async () => {
    assert.deepEqual(await shipped(CORE), ["core"]);
  });

  test(`${bundler} ships the random module to an app that draws with torch`, async () => {
    assert.deepEqual(await shipped(scriptUsing("drawing", [], DRAWING)), ["core", "random"]);
  });

  test(`${bundler} ships only the random module to an app that builds a network`, async () => {
    assert.deepEqual(await shipped(scriptUsing("network", [], ["nn", "optim"])), ["core", "random"]);
  });

  // Each module is left out of one of these and found in the other. webpack takes seconds a build.
  for (const modules of [
    ["fft", "files"],
    ["linalg", "random"],
  ]) {
    test(`${bundler} ships only their wasm to an app that uses ${modules.join(" and ")}`, async () => {
      const script = scriptUsing(
        modules.join("-"),
        modules.map((name) => NEEDED_BY[name][0]),
      );
      assert.deepEqual((await shipped(script)).sort(), ["core", ...modules]);
    });
  }
}
