// The part of `node:test` that the shared tests use, for a page.
const tests = [];

export function test(name, fn) {
  if (typeof fn !== "function") throw new TypeError(`"${name}": only test(name, fn) runs in a browser`);
  tests.push({ name, fn });
}

/** Runs the tests that `load` registers, in order. Gives their results, and what the page printed. */
export async function runTests(load) {
  const results = [];
  const printed = [];
  const fail = (name, error) => results.push({ name, problem: describe(error) });
  addEventListener("error", (event) => fail("uncaught error", event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => fail("unhandled rejection", event.reason));
  for (const level of ["log", "warn", "error"]) console[level] = (...values) => printed.push(values.join(" "));

  await load().catch((error) => fail("loading", error));
  for (const { name, fn } of tests) {
    try {
      await fn();
      results.push({ name });
    } catch (error) {
      fail(name, error);
    }
  }
  // A rejection is reported in a task of its own.
  await new Promise((resolve) => setTimeout(resolve, 10));
  return { results, printed };
}

/** Only V8 starts a stack with the message. fast-check puts the failed assertion in `cause`. */
function describe(error) {
  const text = error?.stack?.includes(error.message) ? error.stack : `${error}\n${error?.stack ?? ""}`;
  return error?.cause ? `${text}\ncaused by ${describe(error.cause)}` : text;
}
