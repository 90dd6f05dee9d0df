// NumPy reads the archives that we write. The other formats are compared with its own, byte for byte.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as np from "numlane";
import { ensurePython } from "../../../scripts/toolchain/index.js";
import { DTYPES, LONG, ramp } from "../support/arrays.js";

const DESCRIBE = `
import io, json, sys, numpy
arrays = numpy.load(io.BytesIO(sys.stdin.buffer.read()))
print(json.dumps([[name, a.dtype.name, a.shape, a.tobytes().hex()] for name, a in arrays.items()]))
`;

for (const write of [np.savez, np.savezCompressed]) {
  test(`NumPy reads what ${write.name} writes`, async () => {
    const arrays = [
      ...DTYPES.filter((name) => name !== "bfloat16").map((name) => [name, ramp(24, name).reshape(2, 3, 4).T]),
      ["__proto__", np.array(1.5)],
      ["größe/é", np.zeros([0, 3])],
      ["layer/kernel:0", np.random.defaultRng(1).random(4 * LONG)],
    ];
    const input = write(Object.fromEntries(arrays));
    const hex = (a) => Buffer.from(a.toTransferable().buffer).toString("hex");
    assert.deepEqual(
      JSON.parse(execFileSync(await ensurePython(), ["-c", DESCRIBE], { input })),
      arrays.map(([name, a]) => [name, a.dtype, a.shape, hex(a)]),
    );
  });
}
