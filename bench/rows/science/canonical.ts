// For the functions that have more than one right result, a form in which all the right ones are the same.
import type { Values } from "../../libraries/library.js";
import type { Row } from "../row.js";

const numbers = ({ data }: Values) => Float64Array.from(data, Number);

function magnitudes(values: Values): Values & { data: Float64Array } {
  const data = numbers(values);
  if (!values.dtype.startsWith("complex")) return { ...values, data: data.map(Math.abs) };
  const moduli = data.slice(0, data.length / 2).map((_, i) => Math.hypot(...data.subarray(2 * i, 2 * i + 2)));
  return { ...values, data: moduli };
}

/** A factor's vectors may each change sign. */
const anySigns = (results: Values[]) => results.map(magnitudes);

/** Eigenvalues and roots come in any order too. */
const anyOrder = (results: Values[]) => anySigns(results).map((values) => ({ ...values, data: values.data.sort() }));

/** A partition about the middle leaves each half in any order. */
const anyHalves = (results: Values[]) =>
  results.map((values) => {
    const data = numbers(values);
    const middle = Math.floor(data.length / 2);
    data.subarray(0, middle).sort();
    data.subarray(middle + 1).sort();
    return { ...values, data };
  });

/** Each library gives other facts about a dtype, but all give its largest value. */
const largest = (results: Values[]) => [
  { shape: [], dtype: "float32", data: [Math.max(...results.flatMap((values) => [...numbers(values)]))] },
];

export const CANONICAL: Record<string, Row["canonical"]> = {
  "linalg.qr": anySigns,
  "linalg.svd": anySigns,
  "linalg.eigh": anySigns,
  "linalg.eig": anyOrder,
  "linalg.eigvals": anyOrder,
  // jax-js gives the solution alone.
  "linalg.lstsq": (results) => results.slice(0, 1),
  roots: anyOrder,
  uniqueValues: anyOrder,
  partition: anyHalves,
  argpartition: anyHalves,
  finfo: largest,
  iinfo: largest,
};
