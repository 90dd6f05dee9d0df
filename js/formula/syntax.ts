// The tree that the parser builds. `at` is the position in the text that an error points to.

import type { Value } from "./values.js";

export type Expression = { readonly at: number; readonly depth: number } & Form;

export type Form =
  | { kind: "literal"; value: Value }
  | { kind: "name"; name: string }
  | { kind: "unary"; symbol: string; operand: Expression }
  | { kind: "binary"; symbol: string; left: Expression; right: Expression }
  /** `and` or `or`. */
  | { kind: "logical"; symbol: string; left: Expression; right: Expression }
  /** A chain such as `a < b <= c`, which has one more operand than symbols. */
  | { kind: "comparison"; symbols: string[]; operands: Expression[] }
  | { kind: "conditional"; condition: Expression; ifTrue: Expression; ifFalse: Expression }
  | { kind: "tuple" | "list"; items: Expression[] }
  | { kind: "starred"; operand: Expression }
  | { kind: "slice"; parts: Expression[] }
  | { kind: "attribute"; object: Expression; name: string }
  | { kind: "subscript"; object: Expression; index: Expression }
  /** The last `keywords.length` items of `args` are the keyword arguments. */
  | { kind: "call"; callee: Expression; args: Expression[]; keywords: string[] };

/** The expressions of one kind. */
export type Of<Kind extends Form["kind"]> = Expression & { kind: Kind };

export type Statement =
  /** `targets` is empty for an expression on its own, and has two items for `a = b = value`. */
  | { kind: "assignment"; targets: Expression[]; value: Expression }
  /** `target += value`, whose symbol is `+`. */
  | { kind: "update"; at: number; target: Of<"name" | "subscript">; symbol: string; value: Expression };
