/** The main job: pixels in, their brightness out, and a matrix product. */
export function job(np) {
  const image = np.array(Uint8ClampedArray.of(8, 0, 0, 255, 0, 8, 0, 255, 0, 0, 8, 255, 8, 8, 8, 255)).reshape(2, 2, 4);
  const gray = image.get("..., :3").astype("float32").mul([0.25, 0.625, 0.125]).sum(-1);
  return { dtype: gray.dtype, gray: gray.toArray(), squared: gray.matmul(gray).toArray() };
}
