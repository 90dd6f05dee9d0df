// Gets everything ready for a benchmark, which Node 20 cannot run by itself and which documents its own flags.
import { build, ensureDist } from "./dist.js";
import { runNode } from "./toolchain/index.js";

const flags = process.argv.slice(2);

if (!flags.includes("--no-build") && !flags.includes("--help")) build();
await ensureDist();
runNode(["--import", "tsx", flags.includes("--gpu") ? "bench/gpu/main.ts" : "bench/main.ts", ...flags]);
