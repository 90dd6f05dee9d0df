// The default entry. Its wasm is embedded and compiled at once, so it needs no bundler set-up and no top-level await.

import { text } from "./generated/core-bytes.js";
import { declaringMemory, decode } from "./runtime/binary.js";
import { load } from "./runtime/load.js";

export * from "./numlane.js";

const bytes = decode(text);
load(new WebAssembly.Module(declaringMemory(bytes, false)), bytes);
