// Gets everything ready for a benchmark, which Node 20 cannot run by itself and which documents its own flags.
import { build, ensureDist } from "./dist.js";
import { runNode } from "./toolchain/index.js";

const PROGRAMS = {
  "--formulas": "bench/formulas/main.ts",
  "--gpu": "bench/gpu/main.ts",
  "--models": "bench/models/main.ts",
  "--programs": "bench/programs/main.ts",
  "--scaling": "bench/scaling/main.ts",
  "--startup": "bench/startup.ts",
  "--transforms": "bench/transforms/main.ts",
  "--tables": "bench/tables/main.ts",
};

const flags = process.argv.slice(2);

if (!flags.includes("--no-build") && !flags.includes("--help")) build();
await ensureDist();
const program = Object.entries(PROGRAMS).find(([flag]) => flags.includes(flag))?.[1] ?? "bench/main.ts";
// jax-js uses the methods of iterators, which Node 20 has only behind a flag.
const features = flags.includes("--node") && !("Iterator" in globalThis) ? ["--harmony-iterator-helpers"] : [];
runNode([...features, "--import", "tsx", program, ...flags]);
