// At ten times the benchmark's sizes, a job needs memory in proportion to its data.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { tsImport } from "tsx/esm/api";
import { megabytes } from "./page.js";

const { JOBS, SIZES } = await tsImport("../../bench/scaling/jobs.ts", import.meta.url);

/** For the engine's own code and garbage, and for the steps in which memory grows. */
const ALLOWANCE = 40e6;
/** Ten float32 arrays of the job's size, which has up to three of them as inputs. */
const MOST_BYTES_AN_ELEMENT = 40;

const weigh = fileURLToPath(new URL("weigh.js", import.meta.url));

describe("memory grows linearly", { concurrency: 2 }, () => {
  for (const name of Object.keys(JOBS)) {
    test(name, async (t) => {
      const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", weigh, name]);
      const [small, large] = JSON.parse(stdout);
      t.diagnostic(`${megabytes(small)}, then ${megabytes(large)}`);
      assert.ok(large > small);
      assert.ok(large < 12 * small + ALLOWANCE);
      assert.ok(large < MOST_BYTES_AN_ELEMENT * SIZES[1] + ALLOWANCE);
    });
  }
});
