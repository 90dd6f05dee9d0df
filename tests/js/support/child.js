// The other end of `inChild`.
import * as np from "numlane";

const [source, input] = process.argv.slice(2);
const { default: job } = await import(`data:text/javascript,export default ${encodeURIComponent(source)}`);
const output = await job(np, JSON.parse(input));
console.log(JSON.stringify({ output, peakBytes: 1024 * process.resourceUsage().maxRSS }));
