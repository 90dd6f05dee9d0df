// `node:assert/strict` for a page, from the npm port of that module.
import assert from "assert";

export default assert.strict;
