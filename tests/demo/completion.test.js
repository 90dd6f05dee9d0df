// What the editor offers after a dot. This needs the site's data, but no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { Text } from "@codemirror/state";
import { tsImport } from "tsx/esm/api";
import { referenceData } from "../../scripts/site/reference.js";

const { Inference } = await tsImport("../../www/code/completion/inference.ts", import.meta.url);
const { Library, membersOf } = await tsImport("../../www/code/completion/types.ts", import.meta.url);
const library = new Library(JSON.parse(referenceData().types));

/** The members at the `|` in `code`, or at its end. */
function offered(code) {
  const source = `import * as torch from "numlane/torch";\n${code}`;
  const [text, cursor] = [source.replace("|", ""), `${source}|`.indexOf("|")];
  const owner = javascriptLanguage.parser.parse(text).resolveInner(cursor, -1).parent.firstChild;
  return membersOf(new Inference(library, Text.of(text.split("\n"))).typeOf(owner));
}

/** A member that only that kind of value has. */
const MARKS = {
  array: "astype",
  tensor: "backward",
  generator: "standardNormal",
  linalg: "cholesky",
  ufunc: "reduceat",
  layer: "stateDict",
  list: "flatMap",
};

const CASES = {
  array: [
    "np.ones(3).add(1).T.",
    "const [u, s] = np.linalg.svd(a); s.",
    "const { zeros: make } = np; make(3).",
    "const rng = np.random.defaultRng(); rng.normal(0, 1, 3).",
    "np.add.outer(a, b).",
    "torch.ones(3).detach().numpy().",
    "let x = np.ones(3); x = x.add(1); x.",
    "let x; x = np.ones(3); x.",
    "const rows = []; rows.push(np.ones(3)); rows[0].",
    "for (const row of np.eye(3)) row.",
    "np.split(a, 2).map((part) => part.|)",
    "function twice(x) { return x.mul(2); } twice(twice(np.ones(3))).",
    "const f = (x) => x.|; f(np.ones(3));",
    "const loss = (w) => w.|; np.grad(loss);",
    "np.grad(f)(np.ones(3)).",
    "np.scope(() => np.ones(3)).",
    "(await np.offload(() => np.ones(3))).",
    "const model = { w: np.ones(3) }; model.w.",
    'np.evaluate("a + 1", { a }).',
    "np.loadSafetensors(bytes).weight.",
    "np.ones(3).at(0).set(1).",
    "const x = torch.ones(3); { const x = np.ones(3); x.| }",
  ],
  tensor: [
    "const x = torch.ones(3); { const x = np.ones(3); } x.",
    "torch.ones(3).mul(2).sum().",
    "torch.ones(3).max(0).values.",
    "new torch.nn.Linear(2, 3).weight.",
    "const net = new torch.nn.Linear(2, 3); net.forward(x).",
    "torch.noGrad(() => torch.ones(3)).",
    "class Net extends torch.nn.Module { constructor() { this.a = new torch.nn.ReLU(); } f(x) { this.a.forward(x).| } }",
  ],
  generator: ["const rng = np.random.defaultRng(0);\nrng.norm"],
  linalg: ["np.linalg.", 'import { linalg as la } from "numlane"; la.', 'import * as n from "numlane"; n?.linalg?.'],
  ufunc: ["np.maximum."],
  layer: ["class Net extends torch.nn.Module {} new Net()."],
  list: ["np.ones(3).shape.", "[1, 2]."],
  nothing: ["unknown.", "Math.", '"text".', "np.ones(3).size.", "const a = b, b = a; a.", "const f = () => f(); f()."],
};

for (const [kind, cases] of Object.entries(CASES)) {
  test(`completes ${kind}`, () => {
    for (const code of cases) {
      const members = offered(code);
      const kinds = Object.keys(MARKS).filter((other) => members.has(MARKS[other]));
      assert.deepEqual(kinds, kind in MARKS ? [kind] : [], code);
    }
  });
}

test("a method has the signature and the comment of its function", () => {
  const [method, fn] = [offered("np.ones(3).").get("cumsum"), offered("np.").get("cumsum")];
  assert.equal(method.doc, fn.doc);
  assert.equal(method.forms[0], fn.forms[0].replace("(a, ", "("));
  assert.match(offered("torch.ones(3).").get("add_").forms[0], /^add_\(other/);
});
