// npm runs this twice when it installs the package from git, and once more after `prepack`. One build is enough.
import { ensureDist } from "./dist.js";

await ensureDist({ fast: process.env.NUMLANE_FAST_BUILD === "1" });
