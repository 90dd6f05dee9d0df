// The default entry. Its wasm is embedded and compiled at once, so it needs no bundler set-up and no top-level await.

import { base64 } from "./generated/plain-bytes.js";
import { decodeBase64 } from "./runtime/base64.js";
import { load } from "./runtime/load.js";

export * from "./numlane.js";

load(new WebAssembly.Module(decodeBase64(base64)));
