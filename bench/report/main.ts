// Prints the results that `--json` wrote as Markdown, and draws their chart if a second file is named.
import { readFileSync, writeFileSync } from "node:fs";
import type { Results } from "../results.js";
import { chart } from "./chart.js";
import { markdownReport } from "./text.js";

const [jsonFile, svgFile] = process.argv.slice(2);
if (!jsonFile) throw new Error("Usage: npm run --silent bench:report -- RESULTS.json [CHART.svg]");

const results: Results = JSON.parse(readFileSync(jsonFile, "utf8"));
console.log(markdownReport(results));
if (svgFile) writeFileSync(svgFile, chart(results));
