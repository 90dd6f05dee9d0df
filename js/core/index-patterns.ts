// Caches what indices of integers and slices select. Loops repeat a few patterns, such as `(i, "1:-1")`, with only the
// integers changing.

import type { Layout } from "./layout.js";

/** What a pattern selects from one layout. */
export interface Selection {
  readonly source: Layout;
  readonly layout: Layout;
  /** The offset when every integer is 0. */
  start: number;
  /** For each integer, its position in the index and the axis that it picks from. */
  readonly integers: readonly number[];
  readonly isElement: boolean;
}

const MOST_PATTERNS = 4096;
const MOST_LAYOUTS = 8;
const LONGEST_TEXT = 64;

/** An index with its integers left out. Patterns form a tree, with one level for each item of the index. */
export class Pattern {
  afterInteger: Pattern | undefined = undefined;
  after: Map<string | null, Pattern> | undefined = undefined;
  private readonly selections: Selection[] = [];

  selectionFor(layout: Layout): Selection | undefined {
    const { selections } = this;
    for (let i = 0; i < selections.length; i++) if (selections[i].source === layout) return selections[i];
    return undefined;
  }

  /** Caches `selection`. `offset` is the offset that these `items` selected. */
  remember(selection: Selection, items: readonly unknown[], first: number, offset: number): void {
    selection.start = offset - (offsetOf(selection, items, first) as number);
    if (this.selections.push(selection) > MOST_LAYOUTS) this.selections.shift();
  }
}

let root = new Pattern();
let patternCount = 0;

function newPattern(): Pattern {
  if (++patternCount === MOST_PATTERNS) [root, patternCount] = [new Pattern(), 0];
  return new Pattern();
}

/** The pattern of the items from `first` on, or `undefined` unless each is a number, a short string or a new axis. */
export function patternOf(items: readonly unknown[], first: number): Pattern | undefined {
  let pattern = root;
  for (let i = first; i < items.length; i++) {
    const item = items[i];
    if (typeof item === "number") {
      pattern.afterInteger ??= newPattern();
      pattern = pattern.afterInteger;
    } else if (item === null || (typeof item === "string" && item.length <= LONGEST_TEXT)) {
      pattern.after ??= new Map();
      let next = pattern.after.get(item);
      if (!next) {
        next = newPattern();
        pattern.after.set(item, next);
      }
      pattern = next;
    } else {
      return undefined;
    }
  }
  return pattern;
}

/** The offset that `items` select, or `undefined` if an integer is out of bounds. */
export function offsetOf(
  { source, start, integers }: Selection,
  items: readonly unknown[],
  first: number,
): number | undefined {
  let offset = start;
  for (let i = 0; i < integers.length; i += 2) {
    const axis = integers[i + 1];
    const position = positionOf(items[first + integers[i]], source.shape[axis]);
    if (position < 0) return undefined;
    offset += position * source.strides[axis];
  }
  return offset;
}

/** The position that an integer index names on an axis of this length. Negative for anything else. */
export function positionOf(item: unknown, length: number): number {
  if (typeof item !== "number" || (item | 0) !== item || item >= length) return -1;
  return item < 0 ? item + length : item | 0;
}
