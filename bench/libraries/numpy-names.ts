import { BINARY, type Binary, type Operations, REDUCTIONS, type Reduction, UNARY, type Unary } from "./library.js";

function table<Name extends string, T>(names: readonly Name[], make: (name: Name) => T): Record<Name, T> {
  return Object.fromEntries(names.map((name) => [name, make(name)])) as Record<Name, T>;
}

/** The operations that a library has under NumPy's own names, given how to adapt one of each kind. */
export function numpyNamed<A>(
  unary: (name: Unary) => Operations<A>[Unary],
  binary: (name: Binary) => Operations<A>[Binary],
  reduction: (name: Reduction) => Operations<A>[Reduction],
): Pick<Operations<A>, Unary | Binary | Reduction> {
  return { ...table(UNARY, unary), ...table(BINARY, binary), ...table(REDUCTIONS, reduction) };
}
