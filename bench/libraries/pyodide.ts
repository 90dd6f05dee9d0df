// NumPy in Pyodide, for rows that are one call. The timed loop runs in Python, so no crossing is counted against it.
import type { PyodideAPI } from "pyodide";
import type { PyProxy } from "pyodide/ffi";
import { type Library, type Operations, type Program, Unsupported, type Values } from "./library.js";

const HELPERS = `
import numpy as np
from pyodide.ffi import to_js

def find(owner, name):
    plain = name.replace("_", "").lower()
    found = [key for key in dir(owner) if key.replace("_", "").lower() == plain and key.islower()]
    return getattr(owner, min(found, key=len)) if found else None

def bind(fn, args, options):
    def repeat(count):
        for _ in range(count):
            result = fn(*args, **options)
        result = args[0] if result is None else result
        if isinstance(result, (tuple, list)):
            return to_js([np.asarray(part) for part in result], depth=1)
        return np.asarray(result) if isinstance(result, np.generic) else result
    return repeat

def array(values, shape, dtype):
    return np.array(values.to_py()).reshape(shape.to_py()).astype(dtype)

def read(a):
    flat = np.ascontiguousarray(a, complex if a.dtype.kind == "c" else float).ravel().view(float)
    return to_js({"shape": a.shape, "dtype": a.dtype.name, "data": flat})

def sliced(a, index):
    return eval(f"a[{index}]")
`;

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export function load(pyodide: PyodideAPI): Library<PyProxy> {
  pyodide.runPython(HELPERS);
  const python = (name: string) => pyodide.globals.get(name);
  const isArray = (value: unknown): boolean => value instanceof pyodide.ffi.PyBuffer && /ndarray/.test(value.type);
  const sliced = (a: PyProxy, index: string): PyProxy => python("sliced")(a, index);

  /** Makes the latest call again, this many times. */
  let repeatLast: ((count: number) => unknown) | undefined;

  function programOf(fn: PyProxy): Program {
    return (...given) => {
      if (given.some((arg) => typeof arg === "function" && !(arg instanceof pyodide.ffi.PyProxy)))
        throw new Unsupported();
      const named = given.at(-1)?.constructor === Object ? Object.entries(given.pop() as object) : [];
      const options = Object.fromEntries(named.map(([key, value]) => [snakeCase(key), value]));
      const args = given.map((arg) => arg ?? undefined);
      repeatLast = python("bind")(fn, pyodide.toPy(args), pyodide.toPy(options));
      const result = repeatLast?.(1);
      return result instanceof pyodide.ffi.PyProxy && /Generator$/.test(result.type) ? withMethods(result) : result;
    };
  }

  function lookupIn(root: PyProxy, path: string): Program | undefined {
    const fn = path.split(".").reduce<PyProxy | undefined>((owner, key) => owner && python("find")(owner, key), root);
    return fn && programOf(fn);
  }

  const withMethods = (object: PyProxy): object => new Proxy({}, { get: (_, name) => lookupIn(object, String(name)) });

  return {
    version: `${pyodide.version}, NumPy ${pyodide.runPython("np.__version__")}`,
    threads: 1,
    operations: { everyOther: (a) => sliced(a, "..., ::2"), transpose: (a) => a.T } as Operations<PyProxy>,
    lookup: (name) => lookupIn(python("np"), name),
    sliced: (a, axis, slice) => sliced(a, axis === 0 ? slice : `..., ${slice}`),
    supports: (dtype) => dtype !== "bfloat16",
    array: (values, shape, dtype) => python("array")(values, shape, dtype),
    isArray,
    read: (a): Values => python("read")(a),
    dispose: (a) => a.destroy(),
    job(program, args) {
      const repeat = (count: number): number => {
        const start = performance.now();
        for (const part of [repeatLast?.(count)].flat()) if (isArray(part)) (part as PyProxy).destroy();
        return performance.now() - start;
      };
      return { evaluate: () => program(...args), run: () => repeat(1), repeat };
    },
  };
}
