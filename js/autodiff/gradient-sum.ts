// Adds up the gradients that reach one array.

import { free } from "../core/lifetime.js";
import type { NdArray } from "../core/ndarray.js";
import { filledBeside } from "../core/step.js";
import type { TapeNode } from "../core/tape-node.js";
import { asType, view } from "../core/views.js";
import { add } from "../ops/elementwise/arithmetic.js";
import { type Patch, sumOfPatches } from "./patches.js";
import { Frame, type Place, placeOfView } from "./places.js";

/**
 * Small patches are queued, and later added into one image together (see places.ts). The queue is flushed once it holds
 * as many elements as the array. So time is proportional to the patches, and memory to the array. Terms are added in
 * the order given.
 *
 * The sum owns its handles. Each method returns those that it made, so that the enclosing call does not free them.
 */
export class GradientSum {
  private total: NdArray | undefined = undefined;
  private waiting: Patch[] = [];
  private waitingSize = 0;
  private frame: Frame | undefined = undefined;

  constructor(private readonly node: TapeNode) {}

  /** Adds a gradient of the array's own shape. */
  add(gradient: NdArray): NdArray[] {
    this.addWaiting();
    const term = asType(gradient, this.node.type);
    return this.replaceTotal(this.total ? add(this.total, term) : term);
  }

  /** Adds a patch whose place is in the array's storage. */
  addPatch(patch: Patch): NdArray[] {
    const { node } = this;
    const { values, indices } = patch;
    if (values.size === 0) {
      const hasTerms = this.total !== undefined || this.waiting.length > 0;
      return hasTerms ? [] : this.add(filledBeside(values, node.layout.contiguous, 0, node.type));
    }
    this.frame ??= new Frame(node);
    const place = this.frame.locate(patch.place);
    if (!place) {
      const withGaps = new Frame(node, true);
      return this.add(sumOfPatches(withGaps, [{ ...patch, place: withGaps.locate(patch.place) as Place }]));
    }
    // A large patch costs about as much as a whole image, and adding an image can be fused.
    if (2 * values.size >= this.frame.count) return this.add(sumOfPatches(this.frame, [{ values, place, indices }]));
    const own = { values: view(values), place, indices: indices.map((each) => view(each)) };
    this.waiting.push(own);
    this.waitingSize += values.size;
    return this.waitingSize < this.frame.count ? [own.values, ...own.indices] : this.addWaiting();
  }

  /** Gives the total, which the caller then owns. At least one term must have been added. */
  finish(): NdArray {
    this.addWaiting();
    return this.total as NdArray;
  }

  private addWaiting(): NdArray[] {
    const { frame, total, waiting } = this;
    if (!frame || waiting.length === 0) return [];
    const earlier = total ? [{ values: total, place: placeOfView(frame.layout, frame.offset), indices: [] }] : [];
    const sum = asType(sumOfPatches(frame, [...earlier, ...waiting]), this.node.type);
    for (const { values, indices } of waiting) for (const handle of [values, ...indices]) free(handle);
    this.waiting = [];
    this.waitingSize = 0;
    return this.replaceTotal(sum);
  }

  private replaceTotal(total: NdArray): NdArray[] {
    if (this.total) free(this.total);
    this.total = total;
    return [total];
  }
}
