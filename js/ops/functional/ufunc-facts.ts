// What the methods of a binary ufunc need to know about it.

import type { Binary } from "../../api/ufunc.js";
import type { Type } from "../../core/dtype.js";
import { Layout } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { type Operation, rowNamed } from "../../core/operation.js";
import { hasChecks, Op, operationIn } from "../../core/signature.js";
import { filled } from "../../core/step.js";

/** The result of reducing an empty array. For `bitwiseAnd` it is -1, which has every bit set. */
const IDENTITIES: Readonly<Record<string, number | undefined>> = {
  add: 0,
  multiply: 1,
  logicalAnd: 1,
  logicalOr: 0,
  logicalXor: 0,
  bitwiseAnd: -1,
  bitwiseOr: 0,
  bitwiseXor: 0,
  gcd: 0,
  hypot: 0,
  logaddexp: Number.NEGATIVE_INFINITY,
  logaddexp2: Number.NEGATIVE_INFINITY,
};

export class Ufunc {
  readonly name: string;
  readonly identity: number | undefined;
  /** Whether taking an element twice changes nothing. */
  readonly isIdempotent: boolean;
  /** Whether the elements may be combined in any order. */
  readonly isReorderable: boolean;
  /** Whether the result always fits the operands' integer dtype, so that it needs no check for wrapping. */
  private readonly staysInRange: boolean;
  /** Its row in Rust's table, unless it is composed of others. */
  private readonly op: Op | undefined;
  private readonly resultTypes: Type[] = [];

  constructor(readonly call: Binary) {
    const { name } = call;
    this.name = name;
    this.identity = IDENTITIES[name];
    this.isIdempotent = ["maximum", "minimum", "fmax", "fmin", "lcm"].includes(name);
    this.isReorderable = this.isIdempotent || this.identity !== undefined;
    this.staysInRange = /^(bitwise|f?m(ax|in|od))/.test(name);
    this.op = rowNamed(name) < 0 ? undefined : new Op(name);
  }

  /** The dtype of the result, for two arrays of `type`. */
  resultType(type: Type): Type {
    const ofNothing = (nothing: NdArray): Type => this.call(nothing, nothing).type;
    this.resultTypes[type] ??= ofNothing(filled(Layout.of([0]), 0, type));
    return this.resultTypes[type];
  }

  /** The Rust operation for two arrays with this `argument` code, if there is one that needs no checks. */
  operationFor(argument: number): Operation | undefined {
    const signature = this.op?.signature((((1 << 6) | argument) << 6) | argument);
    return signature === undefined || (hasChecks(signature) && !this.staysInRange) ? undefined : operationIn(signature);
  }
}
