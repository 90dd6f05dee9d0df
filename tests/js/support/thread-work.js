import * as np from "numlane";

function convolved(images, filters, stride) {
  const [result, pullback] = np.vjp((x, w) => np.nn.conv2d(x, w, { stride }), images, filters);
  return [result, ...pullback(result)];
}

/** Work of each kind that threads share, on values whose sums depend on their order. Gives each result's bytes. */
export function sharedWork() {
  return np.scope(() => {
    const a = np
      .arange(601 * 433)
      .mul(0.7)
      .sin()
      .astype("float32")
      .reshape(601, 433);
    const keys = a.mul(50).astype("int32").ravel();
    const [images, filters] = [a.get(":600, :432").reshape(2, 24, 75, 72), a.get(":20, :216").reshape(20, 24, 3, 3)];
    const results = [
      ...[a.exp().mul(a), a.T.add(1), a.gt(0), a.astype("float16")],
      // These call functions of the main module, which each thread must import for itself.
      ...[a.mul(1e30).sin(), keys.astype("int64").mod(7)],
      ...[a.sum(), a.sum(0), a.sum(1), a.T.std(), a.mul(a).mean(), a.reshape(-1, 1).cumsum(0), keys.argmax()],
      ...[a.matmul(a.T), a.T.astype("float64").matmul(a.get(":, :77")), a.matmul(a.get(0)), a.ravel().dot(a.ravel())],
      ...[a.get(":7").matmul(a.T), a.T.get(":7").matmul(a), a.get(0).matmul(a.astype("float16").T)],
      ...[1, 2].flatMap((stride) => convolved(images, filters, stride)),
      np.nn.maxPool2d(images, 3, 2),
      ...[np.sort(a, null), np.sort(a, 0), keys.argsort()],
    ];
    return results.map((result) => new Uint8Array(result.toTypedArray().buffer));
  });
}

/** The positions of the results that differ between two runs of `sharedWork`. */
export function differences(got, want) {
  return [...want.keys()].filter((k) => want[k].some((byte, i) => byte !== got[k][i]));
}
