// For a public function that runs the user's code between steps of its own.

import { defineVariadic } from "./define.js";

/** Runs one step as a public call: its errors name the function, and its arrays are freed unless its result lists them. */
export type Caller = <T>(step: () => T) => T;

export function caller(name: string): Caller {
  return defineVariadic(name, ([step]: [() => unknown]) => step()) as Caller;
}
