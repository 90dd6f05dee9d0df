// Helps a public function that alternates between its own work and the user's code.

import { defineVariadic } from "./define.js";

/** Runs one step as a public call: errors name the function, and arrays that it does not return are freed. */
export type Caller = <T>(step: () => T) => T;

export function caller(name: string): Caller {
  return defineVariadic(name, ([step]: [() => unknown]) => step()) as Caller;
}
