// Draws the training points over the regions that the network gives to each class.

import { make, paint } from "../page/dom.js";
import type { Point } from "./worker.js";

/** Blue, orange and green of different lightness, which show on either theme and stay apart for most eyes. */
export const CLASS_COLOURS = [
  [79, 112, 245],
  [245, 158, 52],
  [16, 170, 148],
];

const regionsCanvas = make("canvas");

export function drawMap(canvas: HTMLCanvasElement, regions: ImageData, points: Point[]): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  const side = canvas.width;
  paint(regionsCanvas, regions);
  context.clearRect(0, 0, side, side);
  context.globalAlpha = 0.34;
  context.drawImage(regionsCanvas, 0, 0, side, side);
  context.globalAlpha = 1;
  for (const { x, y, label } of points) {
    context.fillStyle = `rgb(${CLASS_COLOURS[label]})`;
    context.beginPath();
    context.arc(((1 + x) * side) / 2, ((1 - y) * side) / 2, side / 140, 0, 2 * Math.PI);
    context.fill();
  }
}
