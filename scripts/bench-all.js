// Runs every benchmark, and writes what each prints to docs/benchmarks.md. It takes half an hour or more.
//
//   --only PATTERN   run only the benchmarks whose titles match, and keep the others' results
//   --no-build       use the dist/ that is there
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./dist.js";
import { runSteps } from "./steps.js";
import { root, runNpm } from "./toolchain/index.js";

const BENCHMARKS = {
  "Whole programs": "bench:programs",
  "Whole programs, warm": "bench:programs -- --runs 41 --only numlane,pyodide,native",
  "Small calls": "bench:programs -- --calls --runs 41",
  Networks: "bench:models -- --filter .",
  "compile and vmap": "bench:transforms",
  "JavaScript libraries, with nothing freed": "bench -- --no-free",
  "JavaScript libraries, on one thread": "bench",
  "JavaScript libraries, on every core": "bench -- --threads",
  "Every core function": "bench:sweep",
  "Scientific functions": "bench:science",
  "Scientific functions, beside Pyodide": "bench:science -- --only numlane,pyodide --filter conveniences,random,ufuncs",
  "Signals, images and special functions": "bench:scipy",
  Tables: "bench:tables",
  Formulas: "bench:formulas",
  "Start-up": "bench:startup",
  Growth: "bench:scaling",
  "GPU counts": "bench:gpu -- --counts",
};
/** The one that docs/performance.svg draws. */
const CHARTED = "bench";

const PAGE = join(root, "docs/benchmarks.md");
const INTRO = `# Every benchmark row

\`npm run bench:all\` writes this page. [Performance](performance.md) has the method, and what limits each figure.
`;

const { values } = parseArgs({ options: { only: { type: "string" }, "no-build": { type: "boolean" } } });

const before = existsSync(PAGE) ? readFileSync(PAGE, "utf8").split(/^(?=## )/m) : [];
const sections = new Map(
  Object.keys(BENCHMARKS).map((title) => [title, before.find((text) => text.startsWith(`## ${title}\n`))?.trim()]),
);

/**
 * @param {string} title
 * @param {string} command
 */
function record(title, command) {
  const [script = "", , ...flags] = command.split(" ");
  const json = command === CHARTED ? join(mkdtempSync(join(tmpdir(), "numlane-")), "results.json") : undefined;
  const args = ["run", "--silent", script, "--", ...flags, "--no-build", ...(json ? ["--json", json] : [])];
  const output = runNpm(args, { stdio: ["ignore", "pipe", "inherit"] });
  if (json) runNpm(["run", "--silent", "bench:report", "--", json, "docs/performance.svg"], { stdio: "pipe" });
  sections.set(title, `## ${title}\n\n\`npm run ${command}\`\n\n\`\`\`text\n${output}\n\`\`\``);
  writeFileSync(PAGE, `${[INTRO.trim(), ...sections.values()].filter(Boolean).join("\n\n")}\n`);
}

if (!values["no-build"]) build();
const steps = Object.entries(BENCHMARKS).map(([title, command]) => [title, () => record(title, command)]);
await runSteps(Object.fromEntries(steps), values.only);
