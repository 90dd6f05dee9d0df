// Compares a result with what a case expects.
import * as np from "numlane";
import { typeOf } from "../arrays.js";
import { StoredArray } from "./generated.js";

// A 16-bit result is a float32 one rounded once, so however loose the case, it is at most two steps away.
const FLOAT32 = { mantissaBits: 23, minExponent: -126, maxUlp: Infinity };
const FLOAT64 = { mantissaBits: 52, minExponent: -1022, maxUlp: Infinity };
const FORMATS = {
  float16: { mantissaBits: 10, minExponent: -14, maxUlp: 2 },
  bfloat16: { mantissaBits: 7, minExponent: -126, maxUlp: 2 },
  float32: FLOAT32,
  float64: FLOAT64,
  complex64: FLOAT32,
  complex128: FLOAT64,
};

const scratch = new DataView(new ArrayBuffer(8));

function ulpOf(magnitude, { mantissaBits, minExponent }) {
  scratch.setFloat64(0, magnitude);
  const exponent = (scratch.getUint16(0) >> 4) - 1023;
  return 2 ** (Math.max(exponent, minExponent) - mantissaBits);
}

const finiteMagnitude = (x) => (Number.isFinite(x) ? Math.abs(x) : 0);

export const show = (x) => (Object.is(x, -0) ? "-0" : String(x));

/** For typed arrays of one class and length. Most of the suite's time goes here, so it compares whole words. */
function haveSameBits(a, b) {
  const words = a.byteLength >> 2;
  const x = new Int32Array(a.buffer, a.byteOffset, words);
  const y = new Int32Array(b.buffer, b.byteOffset, words);
  for (let i = 0; i < words; i++) if (x[i] !== y[i]) return false;
  for (let i = (4 * words) / a.BYTES_PER_ELEMENT; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** The element that is furthest outside the tolerance, if any is. */
function worstElement(got, { elements: want, dtype, parts }, { ulp, floor, signedZero }) {
  const format = FORMATS[dtype];
  let worst;
  for (let i = 0; i < want.length; i++) {
    if (signedZero ? Object.is(got[i], want[i]) : got[i] === want[i] || Object.is(got[i], want[i])) continue;
    let error = Infinity;
    if (format && got[i] !== want[i]) {
      // Each part of a complex number is measured against the larger part.
      const magnitude = Math.max(floor, finiteMagnitude(want[i]), parts === 2 ? finiteMagnitude(want[i ^ 1]) : 0);
      error = Math.abs(got[i] - want[i]) / ulpOf(magnitude, format) || Infinity;
      if (error <= Math.min(ulp, format.maxUlp)) continue;
    }
    if (!worst || error > worst.error) worst = { index: i, error };
  }
  return worst;
}

function arrayMismatch(actual, expected, { args, tolerance }, { anyValues, isOut }) {
  if (!(actual instanceof np.NdArray)) return `gave ${actual}, not ${expected}`;
  const type = tolerance.anyWeakness ? actual.dtype : typeOf(actual);
  if (
    type !== (isOut || tolerance.anyWeakness ? expected.dtype : expected.type) ||
    `${actual.shape}` !== `${expected.shape}`
  ) {
    return `gave ${typeOf(actual)}[${actual.shape}], not ${expected}`;
  }
  const got = actual.toTypedArray();
  if (got.constructor !== expected.elements.constructor || got.length !== expected.elements.length) {
    return `gave a ${got.constructor.name} of ${got.length} for ${expected}`;
  }
  // Most forms of a call give the same bits, which need measuring only once.
  if (anyValues || expected.free || haveSameBits(got, expected.accepted ?? expected.elements)) return undefined;
  const worst = worstElement(got, expected, tolerance);
  if (!worst) {
    expected.accepted = got;
    return undefined;
  }
  const { index, error } = worst;
  const inputs = args.filter((arg) => arg?.elements?.length === got.length).map((arg) => show(arg.elements[index]));
  const distance = Number.isFinite(error) ? `, ${error.toPrecision(3)} ULP away` : "";
  return `gave ${show(got[index])} at ${index}, not ${show(expected.elements[index])}${distance} (inputs: ${inputs})`;
}

/** Says how `actual` differs from `expected`, or gives undefined. */
export function mismatch(actual, expected, testCase, leeway) {
  if (expected instanceof StoredArray) return arrayMismatch(actual, expected, testCase, leeway);
  if (expected?.constructor === Object) {
    const wrong = Object.keys(expected).find((key) => !Object.is(actual[key], expected[key]));
    return wrong && `gave ${wrong} ${actual[wrong]}, not ${expected[wrong]}`;
  }
  if (!Array.isArray(expected)) return Object.is(actual, expected) ? undefined : `gave\n${actual}\nnot\n${expected}`;
  if (!Array.isArray(actual) || actual.length !== expected.length) return `gave ${actual}, not [${expected}]`;
  return expected.map((item, i) => mismatch(actual[i], item, testCase, leeway)).find(Boolean);
}
