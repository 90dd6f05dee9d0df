// Builds the demo and serves it. `--port N` picks the port; `--no-build` uses the dist/ that is there.
import { parseArgs } from "node:util";
import { build, ensureDist } from "./dist.js";
import { say } from "./toolchain/index.js";

const { values } = parseArgs({
  options: { port: { type: "string", default: "8080" }, "no-build": { type: "boolean" } },
});

if (!values["no-build"]) build();
await ensureDist();

// Imported late, because they need the npm dependencies that the build installs.
const { buildDemo } = await import("./demo.js");
const { serve } = await import("./browser/server.js");

const folder = await buildDemo();
const { origin } = await serve({ folder, port: Number(values.port) }).catch((error) => {
  if (error.code !== "EADDRINUSE") throw error;
  say(`Port ${values.port} is taken, so the demo uses another`);
  return serve({ folder });
});
say(`The demo is at ${origin}/ (Ctrl+C stops it)`);
