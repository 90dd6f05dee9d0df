import { bool, f32, f64, u8 } from "../input.js";
import type { Calls } from "../row.js";
import type { Choose } from "../science/size.js";

export function ndimageCalls(choose: Choose): Calls {
  const shape = choose([19, 23], [487, 643]);
  const [grey, photo, volume] = [f32(shape), u8([...shape, 3], [0, 256]), f64(choose([5, 7, 9], [53, 67, 71]))];
  const [bytes, mask] = [u8(shape, [0, 256]), bool(shape)];
  const seed = mask.arranged((values) => values.fill(0).fill(1, 0, 9));
  const shear = [
    [0.9, 0.2],
    [-0.1, 1.1],
  ];
  return [
    ["ndimage.convolve", grey, f64([5, 5])],
    ["ndimage.correlate:strided", grey.strided(), f64([3, 3])],
    ["ndimage.gaussianFilter", grey, 2],
    ["ndimage.gaussianFilter:rgb", photo, 2, { axes: [0, 1] }],
    ["ndimage.gaussianFilter:volume", volume, 1],
    ["ndimage.uniformFilter ndimage.minimumFilter ndimage.medianFilter", grey, 5],
    ["ndimage.maximumFilter:uint8 ndimage.medianFilter:uint8", bytes, 3],
    ["ndimage.uniformFilter:signal ndimage.medianFilter:signal", f64([choose(437, 313_141)]), 101],
    ["ndimage.sobel ndimage.splineFilter", grey],
    ["ndimage.mapCoordinates", grey, f64([2, ...shape], [0, choose(18, 486)]), { order: 1 }],
    ["ndimage.affineTransform", grey, shear],
    ["ndimage.zoom", grey, 1.5],
    ["ndimage.zoom:nearest", bytes, 1.5, { order: 0 }],
    ["ndimage.zoom:volume", volume, 1.25, { order: 1 }],
    ["ndimage.shift:quintic", grey, [0.5, 1.25], { order: 5 }],
    ["ndimage.binaryDilation:flood", seed, { iterations: -1, mask: u8(shape, [0, 5]) }],
    ["ndimage.rotate:rgb", photo, 17, { order: 1 }],
    ["ndimage.label ndimage.binaryErosion ndimage.binaryDilation ndimage.distanceTransformEdt", mask],
  ];
}
