// Native SciPy on one thread, for rows that are one call. This runs in Node, and the timed loop in Python.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { ensurePython } from "../../scripts/toolchain/index.js";
import { ONE_THREAD } from "../driver/python.js";
import type { Library, Operations } from "./library.js";

/** An array on its way to or from Python: `float64` elements, and Python's text for a view of them. */
class Sent {
  constructor(
    readonly shape: readonly number[],
    readonly dtype: string,
    readonly base64: string,
    readonly view = "",
  ) {}
}

const viewOf = (a: Sent, view: string): Sent => new Sent(a.shape, a.dtype, a.base64, a.view + view);

function received(result: unknown): unknown {
  if (Array.isArray(result)) return result.map(received);
  const { shape, dtype, base64 } = result as Sent;
  return new Sent(shape, dtype, base64);
}

/** Gives the library, and a function that stops it. */
export async function load(): Promise<[Library, () => void]> {
  const script = fileURLToPath(new URL("scipy_calls.py", import.meta.url));
  const python = spawn(await ensurePython(), [script], { env: ONE_THREAD, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(python.stdout)[Symbol.asyncIterator]();

  async function ask<T>(...request: unknown[]): Promise<T> {
    python.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, error } = JSON.parse((await answers.next()).value);
    if (error) throw new Error(error);
    return value;
  }

  const library: Library<Sent> = {
    version: await ask("version"),
    threads: 1,
    operations: { everyOther: (a) => viewOf(a, "[..., ::2]"), transpose: (a) => viewOf(a, ".T") } as Operations<Sent>,
    lookup:
      (name) =>
      (...args) =>
        ask("prepare", name, args).then(received),
    sliced: (a, axis, slice) => viewOf(a, axis === 0 ? `[${slice}]` : `[..., ${slice}]`),
    supports: (dtype) => dtype !== "bfloat16",
    array: (values, shape, dtype) => new Sent(shape, dtype, Buffer.from(values.buffer).toString("base64")),
    isArray: (value) => value instanceof Sent,
    read: ({ shape, dtype, base64 }) => ({
      shape,
      dtype,
      data: new Float64Array(new Uint8Array(Buffer.from(base64, "base64")).buffer),
    }),
    dispose: () => {},
    job: (program, args) => ({
      evaluate: () => program(...args),
      run: () => ask("repeat", 1),
      repeat: (count) => ask("repeat", count),
    }),
  };
  return [library as unknown as Library, () => python.kill()];
}
