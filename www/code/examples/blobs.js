import * as np from "numlane";

// Twelve discs of different sizes, under heavy noise.
const rng = np.random.defaultRng(3);
const [y, x] = np.indices([180, 240]);
let picture = rng.normal(0, 0.8, [180, 240]);
for (let i = 0; i < 12; i++) {
  const [row, column] = [30 + 60 * (i % 3), 30 + 60 * (i % 4)];
  const distance = np.hypot(y.sub(row), x.sub(column));
  picture = picture.add(distance.lt(rng.uniform(8, 22)));
}
show(picture, "Noisy picture");

// Smooth it, threshold it, and number each connected piece.
const mask = np.ndimage.gaussianFilter(picture, 3).gt(0.5);
const [labels, count] = np.ndimage.label(mask);
show(labels, { title: "Labels", palette: "magma" });
console.log("Blobs found:", count);
console.log("Areas:", np.bincount(labels.ravel()).get("1:"));
