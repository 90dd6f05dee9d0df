import type { NdArray } from "numlane";

/** Photos are scaled down to this, which is more than the page can show and keeps the slider responsive. */
const LONGEST_SIDE = 1600;

/** Decodes an image file. */
export async function readPhoto(file: File): Promise<ImageData> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`"${file.name}" is not a picture that this browser can read. Try a JPEG, PNG or WebP file.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const scaled = (length: number) => Math.max(1, Math.round(length * scale));
  const [width, height] = [scaled(bitmap.width), scaled(bitmap.height)];

  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new Error("This browser has no 2D canvas to decode the photo with.");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

/** Copies a `[height, width, 4]` array of `uint8` into what a canvas takes. */
export function toImageData(rgba: NdArray): ImageData {
  const [height = 0, width = 0] = rgba.shape;
  return new ImageData(new Uint8ClampedArray(rgba.toTypedArray().buffer as ArrayBuffer), width, height);
}
