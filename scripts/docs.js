// Writes docs/api.md from the doc comments in the built declarations.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureDist } from "./dist.js";
import { root, runNpm } from "./toolchain/index.js";

await ensureDist({ fast: true });
// Only the declarations need to be up to date.
runNpm(["exec", "--no", "--", "tsc", "--project", "."]);
// Imported late, since a new clone has no TypeScript until now.
const [{ readSections }, { pageOf }] = await Promise.all([
  import("./reference/sections.js"),
  import("./reference/page.js"),
]);
writeFileSync(join(root, "docs/api.md"), pageOf(readSections()));
