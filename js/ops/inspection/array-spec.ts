import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { type DType, dtypeName, parseDType } from "../../core/dtype.js";
import { checkDimensions } from "../../core/layout.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { expect, integer, mapList } from "../../core/values.js";

type Lengths = readonly (number | null)[];

const parseSpec = define("ArraySpec", ["shape", "dtype"], (shape: Lengths, dtype: DType) => {
  expect(Array.isArray(shape), "shape", "a list of lengths and nulls", shape);
  checkDimensions(shape.length);
  const lengths = mapList(shape, (length) => (length === null ? null : integer(length, "a length", 0)));
  return { shape: Object.freeze(lengths), dtype: dtypeName(parseDType(dtype)) };
});

const specOf = define("ArraySpec.of", ["a"], (a: ArrayLike) => {
  const { shape, dtype } = asArray(a);
  return new ArraySpec(shape, dtype);
});

/** Describes arrays by shape and dtype, with `null` for a length that may be anything. */
export class ArraySpec {
  readonly shape: Lengths;
  readonly dtype: DType;

  constructor(shape: Lengths, dtype: DType) {
    const parsed = parseSpec(shape, dtype);
    this.shape = parsed.shape;
    this.dtype = parsed.dtype;
  }

  /** The spec that describes exactly the shape and dtype of `a`. */
  static of(a: ArrayLike): ArraySpec {
    return specOf(a);
  }

  /** Whether `a` has this dtype, and this shape wherever a length is known. */
  matches(a: ArrayLike): boolean {
    const { shape, dtype } = a instanceof NdArray ? a : ArraySpec.of(a);
    const fits = (length: number | null, axis: number): boolean => length === null || length === shape[axis];
    return dtype === this.dtype && shape.length === this.shape.length && this.shape.every(fits);
  }

  /** Whether `other` is a spec with the same dtype and the same known and unknown lengths. */
  equals(other: unknown): boolean {
    return other instanceof ArraySpec && JSON.stringify(this) === JSON.stringify(other);
  }

  /** The spec of `n` such arrays stacked, or of any number for `null`. */
  batch(n: number | null): ArraySpec {
    return new ArraySpec([n, ...this.shape], this.dtype);
  }

  /** The spec of one item along the first axis. */
  unbatch(): ArraySpec {
    if (this.shape.length === 0) throw new RangeError("ArraySpec.unbatch: shape [] has no axis to remove");
    return new ArraySpec(this.shape.slice(1), this.dtype);
  }

  toJSON(): { shape: (number | null)[]; dtype: DType } {
    return { shape: [...this.shape], dtype: this.dtype };
  }
}
