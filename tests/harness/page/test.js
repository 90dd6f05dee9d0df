// The part of `node:test` that the shared tests use, for a page.
const tests = [];

export function test(name, fn) {
  if (typeof fn !== "function") throw new TypeError(`"${name}": only test(name, fn) runs in a browser`);
  tests.push({ name, fn });
}

/** Runs the registered tests in order, and tells `report(name, problem)` of each. */
export async function runTests(report) {
  for (const { name, fn } of tests) {
    let problem;
    try {
      await fn();
    } catch (error) {
      problem = describe(error);
    }
    await report(name, problem);
  }
}

/** fast-check puts the failed assertion in `cause`. */
function describe(error) {
  const text = error?.stack?.includes(error.message) ? error.stack : String(error);
  return error?.cause ? `${text}\ncaused by ${describe(error.cause)}` : text;
}
