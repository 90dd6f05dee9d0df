import { parseArgs } from "node:util";
import { OURS } from "../results.js";
import type { Sweep } from "../rows/sweep/index.js";

export const USAGE = `npm run bench -- [flags]         numlane beside numpy-ts, jax-js and TF.js
npm run bench:sweep -- [flags]   every function, beside numpy-ts

  --filter REGEX   only the rows whose names match, or the group of that name, such as "programs" or "training"
  --only LIST      only these libraries: numlane,numpy-ts,jax-js,tfjs
  --threads        a cross-origin-isolated page, and every core for every library
  --no-free        the programs, with nothing freed
  --json FILE      also write the results there, for \`npm run bench:report\`
  --no-build       use the dist/ that is there
  --size LIST      for the sweep: rough numbers of elements (10,10000,1000000)
  --dtype NAME     for the sweep: the dtype, wherever a function allows it (float32)`;

export interface Options {
  libraries: string[];
  filter: RegExp;
  threads: boolean;
  free: boolean;
  sweep: Sweep | undefined;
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

/** The libraries that `--only` leaves. */
export function chosen(known: string[], list: string | undefined): string[] {
  const only = list?.split(",") ?? known;
  if (!only.every((name) => known.includes(name))) throw new Error(`--only takes some of ${known}, not ${only}`);
  return known.filter((name) => only.includes(name));
}

/** Gives `undefined` if help is wanted. */
export function parseOptions(): Options | undefined {
  const { values } = parseArgs({
    options: {
      ...COMMON_FLAGS,
      size: { type: "string", default: "10,10000,1000000" },
      dtype: { type: "string", default: "float32" },
      threads: FLAG,
      sweep: FLAG,
      "no-free": FLAG,
    },
  });
  if (values.help) return undefined;

  const sizes = values.size.split(",").map(Number);
  if (!sizes.every((size) => size >= 4)) throw new Error(`--size takes numbers from 4 up, not ${values.size}`);

  return {
    libraries: chosen(values.sweep ? [OURS, "numpy-ts"] : [OURS, "numpy-ts", "jax-js", "tfjs"], values.only),
    filter: new RegExp(values.filter),
    threads: values.threads,
    free: !values["no-free"],
    sweep: values.sweep ? { sizes, dtype: values.dtype } : undefined,
    json: values.json,
  };
}
