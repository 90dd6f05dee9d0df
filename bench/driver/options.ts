import { parseArgs } from "node:util";
import { OURS } from "../results.js";
import type { Suite } from "../rows/index.js";
import { SIZES, type Size } from "../rows/science/size.js";

export const USAGE = `npm run bench -- [flags]           numlane beside numpy-ts, jax-js and TF.js
npm run bench:sweep -- [flags]     every core function, beside numpy-ts
npm run bench:science -- [flags]   linear algebra, FFT, statistics and the rest, beside numpy-ts and jax-js
npm run bench:scipy -- [flags]     signals, images and special functions, beside native SciPy

  --filter REGEX   only the rows whose names match, or these groups, such as "programs" or "fft,random"
  --only LIST      only these libraries: numlane,numpy-ts,jax-js,tfjs. For the sweep and science, pyodide can be named too
  --threads        a cross-origin-isolated page, and every core for every library
  --no-free        the programs, with nothing freed
  --json FILE      also write the results there, for \`npm run bench:report\`
  --no-build       use the dist/ that is there
  --size LIST      for the sweep: rough numbers of elements (10,10000,1000000); for science and SciPy: small,large
  --quick          for the sweep and science: shorter timings, too short to warm up the smallest rows
  --seed N         for the sweep: draw an odd size near each of those, and a layout, for every function
  --dtype NAME     for the sweep: the dtype, wherever a function allows it (float32)`;

export interface Options {
  libraries: string[];
  filter: RegExp;
  threads: boolean;
  free: boolean;
  quick: boolean;
  suite: Suite;
  json: string | undefined;
}

export const FLAG = { type: "boolean", default: false } as const;

/** What every benchmark takes. */
export const COMMON_FLAGS = {
  filter: { type: "string", default: "" },
  only: { type: "string" },
  json: { type: "string" },
  help: FLAG,
  "no-build": FLAG,
} as const;

/** The names that a flag's list leaves. */
export function chosen<Name extends string>(known: readonly Name[], list: string | undefined, flag = "--only"): Name[] {
  const only: readonly string[] = list?.split(",") ?? known;
  if (!only.every((name) => known.includes(name as Name)))
    throw new Error(`${flag} takes some of ${known}, not ${only}`);
  return known.filter((name) => only.includes(name));
}

function sweepOf({ dtype, seed, size = "10,10000,1000000" }: { dtype: string; seed?: string; size?: string }): Suite {
  const sizes = size.split(",").map(Number);
  if (!sizes.every((count) => count >= 4)) throw new Error(`--size takes numbers from 4 up, not ${size}`);
  if (seed !== undefined && !/^\d+$/.test(seed)) throw new Error(`--seed takes a whole number, not ${seed}`);
  return { sweep: { sizes, dtype, seed: seed === undefined ? undefined : Number(seed) } };
}

/** Gives `undefined` if help is wanted. */
export function parseOptions(): Options | undefined {
  const { values } = parseArgs({
    options: {
      ...COMMON_FLAGS,
      size: { type: "string" },
      seed: { type: "string" },
      dtype: { type: "string", default: "float32" },
      threads: FLAG,
      sweep: FLAG,
      science: FLAG,
      scipy: FLAG,
      quick: FLAG,
      "no-free": FLAG,
    },
  });
  if (values.help) return undefined;

  const { science, scipy, sweep } = values;
  const peers = scipy ? ["scipy"] : ["numpy-ts", ...(sweep ? [] : science ? ["jax-js"] : ["jax-js", "tfjs"])];
  const sizes = (): Size[] => chosen<Size>(SIZES, values.size, "--size");
  return {
    libraries: chosen([OURS, ...peers, ...(values.only && (sweep || science) ? ["pyodide"] : [])], values.only),
    filter: new RegExp(values.filter),
    threads: values.threads,
    free: !values["no-free"],
    quick: values.quick,
    suite: sweep ? sweepOf(values) : science ? { science: sizes() } : scipy ? { scipy: sizes() } : {},
    json: values.json,
  };
}
