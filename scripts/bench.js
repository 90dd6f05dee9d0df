// Gets everything ready for bench/main.ts, which Node 20 cannot run by itself and which documents the flags.
import { build, ensureDist } from "./dist.js";
import { runNode } from "./toolchain/index.js";

const flags = process.argv.slice(2);

if (!flags.includes("--no-build") && !flags.includes("--help")) build();
await ensureDist();
runNode(["--import", "tsx", "bench/main.ts", ...flags]);
