import fc from "fast-check";

/** Checks a property on the same `runs` examples every time, so that a failure can be repeated. */
export function forAll(runs, arbitraries, check) {
  fc.assert(fc.property(...arbitraries, check), { seed: 20_240_229, numRuns: runs, includeErrorInReport: true });
}
