// Builds the playground and serves it.
//
//   --port N      the port to serve on
//   --no-build    use the package's dist/ that is there
//   --no-serve    stop once www/dist is built
import { parseArgs } from "node:util";
import { build, ensureDist } from "./dist.js";
import { say } from "./toolchain/index.js";

const { values } = parseArgs({
  options: {
    port: { type: "string", default: "8080" },
    "no-build": { type: "boolean" },
    "no-serve": { type: "boolean" },
  },
});

if (!values["no-build"]) build();
await ensureDist();

// Imported late, because they need the npm dependencies that the build installs.
const { buildDemo } = await import("./demo.js");
const { serve } = await import("./browser/server.js");

const folder = await buildDemo();
if (values["no-serve"]) {
  say(`The playground's static files are in ${folder}`);
} else {
  const { origin } = await serve({ folder, port: Number(values.port) }).catch((error) => {
    if (error.code !== "EADDRINUSE") throw error;
    say(`Port ${values.port} is taken, so the playground uses another`);
    return serve({ folder });
  });
  say(`The playground is at ${origin}/ (Ctrl+C stops it)`);
}
