import * as np from "numlane";

/** An archive with arrays of several kinds, for a visitor who has no file at hand. */
export function sampleFile(): File {
  const bytes = np.scope(() => {
    const x = np.linspace(-3, 3, 240);
    const y = np.linspace(-2, 2, 160).reshape(-1, 1);
    const time = np.linspace(0, 2 * np.pi, 24).reshape(-1, 1, 1);
    const radius = x.square().add(y.square()).sqrt();
    const swell = radius.mul(5).sub(time).cos().div(radius.add(1));
    const rng = np.random.defaultRng(5);
    return np.savez({
      waves: swell.add(x.mul(2).add(y).add(time).sin().mul(0.3)).astype("float32"),
      prices: rng.normal(0, 1, [1000, 4]).cumsum(0).add(100),
      dice: rng.integers(1, 7, [5000, 3]).sum(1),
    });
  });
  return new File([bytes as BlobPart], "sample.npz");
}
