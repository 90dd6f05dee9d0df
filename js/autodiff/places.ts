// Maps the elements of a view or a gather to an image of their source.
//
// An image is a vector with one position for each element of the source, in the order of the source's storage. Every
// kind of view and gather is recorded as positions in that storage, so one mapping handles them all.

import { byStride, Layout } from "../core/layout.js";
import type { PickingDetail } from "../core/picking.js";
import type { TapeNode } from "../core/tape-node.js";

/** Positions in a storage or an image. A view is a place with no picks. */
export type Place = PickingDetail;

export function placeOfView(layout: Layout, offset: number): Place {
  return { rest: layout, offset, landing: 0, picks: [], bounds: 0 };
}

/** Evenly spaced axes of the source, taken as one. */
interface Run {
  length: number;
  storageStride: number;
  imageStride: number;
}

/** How a source, whose elements do not overlap, is laid out in an image. */
export class Frame {
  /** The length of the image. */
  readonly count: number;
  readonly layout: Layout;
  readonly offset: number;
  /** The position in the storage that the image starts at. */
  private readonly first: number;
  /** From the largest stride to the smallest. */
  private readonly runs: Run[] = [];

  /** The image leaves out the gaps of a strided source, unless `withGaps`. */
  constructor({ layout, offset }: TapeNode, withGaps = false) {
    const strides = layout.strides.slice();
    let count = 1;
    for (const axis of byStride(layout).reverse()) {
      const [length, storageStride] = [layout.shape[axis], Math.abs(strides[axis])];
      if (length === 1) continue;
      const imageStride = withGaps ? storageStride : count;
      const inner = this.runs[0];
      if (inner && storageStride === inner.length * inner.storageStride) inner.length *= length;
      else this.runs.unshift({ length, storageStride, imageStride });
      strides[axis] = Math.sign(strides[axis]) * imageStride;
      count += (length - 1) * imageStride;
    }
    this.count = count;
    this.layout = new Layout(layout.shape, strides);
    this.offset = Math.abs(this.layout.lowest);
    this.first = offset + layout.lowest;
  }

  /** The index along each run of a position in the storage. */
  private coordinates(position: number): number[] {
    let left = position - this.first;
    return this.runs.map(({ storageStride }) => {
      const coordinate = Math.floor(left / storageStride);
      left -= coordinate * storageStride;
      return coordinate;
    });
  }

  private inImage(coordinates: readonly number[]): number {
    return this.runs.reduce((sum, run, i) => sum + coordinates[i] * run.imageStride, 0);
  }

  /**
   * Converts a non-empty place in the storage to one in the image. Gives `undefined` if one of its axes crosses a gap
   * that the image leaves out, as in `a[:, ::2].reshape(-1)` where `a` is three columns of four.
   */
  locate(place: Place): Place | undefined {
    if (this.runs.every((run) => run.storageStride === run.imageStride))
      return { ...place, offset: place.offset - this.first };
    const start = this.coordinates(place.offset);
    const [lowest, highest] = [start.slice(), start.slice()];
    const strideInImage = (length: number, stride: number): number => {
      if (length === 1) return 0;
      const steps = this.coordinates(place.offset + stride).map((coordinate, i) => coordinate - start[i]);
      for (const [i, step] of steps.entries()) (step < 0 ? lowest : highest)[i] += (length - 1) * step;
      return this.inImage(steps);
    };
    const { shape, strides } = place.rest;
    const restStrides = shape.map((length, axis) => strideInImage(length, strides[axis]));
    const picks = place.picks.map((pick) => ({ ...pick, stride: strideInImage(pick.length, pick.stride) }));
    if (this.runs.some((run, i) => lowest[i] < 0 || highest[i] >= run.length)) return undefined;
    return { ...place, rest: new Layout(shape, restStrides), picks, offset: this.inImage(start) };
  }
}
