// The ways to run a program.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { PyodideAPI } from "pyodide";
import { ensurePython, run } from "../../scripts/toolchain/index.js";
import { ONE_THREAD, pyodideSource } from "../driver/python.js";
import type { Opener } from "../driver/tab.js";
import { FOLDER } from "./catalogue.js";
import type { Runs, Side } from "./results.js";

export type Timer = (program: string, runs: number) => Promise<Runs>;

/** A new renderer is busy starting for a while, and would share the cores with the first run. */
const SETTLING_MS = 300;

const python = (name: string) => readFileSync(join(FOLDER, `${name}.py`), "utf8");

async function native(): Promise<Timer> {
  const program = await ensurePython();
  return async (name, runs) => {
    const args = [join(FOLDER, "timing.py"), String(runs)];
    return JSON.parse(run(program, args, { env: ONE_THREAD, input: python(name), stdio: ["pipe", "pipe", "inherit"] }));
  };
}

/** One page serves every program, because Pyodide takes seconds to start. */
async function pyodide(open: Opener): Promise<Timer> {
  const { exported } = await open<PyodideAPI>(`${await pyodideSource()}
    pyodide.FS.writeFile("timing.py", ${JSON.stringify(python("timing"))});
    export default pyodide;`);
  return async (name, runs) =>
    JSON.parse(
      await exported.evaluate((api, { source, runs }) => api.pyimport("timing").time_runs(source, runs), {
        source: python(name),
        runs,
      }),
    );
}

/** Times the `main` that `source` declares. Each gets a fresh page, so its first run meets cold code and an empty heap. */
export async function timeInPage(open: Opener, source: string, runs: number): Promise<Runs> {
  const { page, exported } = await open<() => Promise<Runs>>(`${source}
    import { timeRuns } from "./programs/timing.ts";
    export default () => timeRuns(main, ${runs});`);
  try {
    await sleep(SETTLING_MS);
    return await exported.evaluate((time) => time());
  } finally {
    await page.close();
  }
}

function numlane(open: Opener, isScoped: boolean): Timer {
  const source = (name: string) => `
    import { main as port } from "./programs/${name}.ts";
    import { withScopes } from "./programs/loops.ts";
    const main = ${isScoped ? "() => withScopes(port)" : "port"};`;
  return (name, runs) => timeInPage(open, source(name), runs);
}

export async function startSide(side: Side, open: Opener): Promise<Timer> {
  if (side === "native") return native();
  return side === "pyodide" ? pyodide(open) : numlane(open, side === "scoped");
}
