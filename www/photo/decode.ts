/** Photos are scaled down to this, which is more than the page can show and keeps the slider responsive. */
const LONGEST_SIDE = 1600;

export async function decodePhoto(file: File): Promise<{ pixels: ImageData; reduced: boolean }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`"${file.name}" is not a picture that this browser can read. Try a JPEG, PNG or WebP file.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const scaled = (length: number): number => Math.max(1, Math.round(length * scale));
  const [width, height] = [scaled(bitmap.width), scaled(bitmap.height)];

  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser has no 2D canvas to decode the photo with.");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { pixels: context.getImageData(0, 0, width, height), reduced: scale < 1 };
}
