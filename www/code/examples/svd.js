import * as np from "numlane";

const x = np.linspace(-2, 2, 240);
const y = np.linspace(-1, 1, 120).reshape(-1, 1);
const petals = np.arctan2(y, x).mul(5).cos().mul(0.25).add(0.65);
const flower = petals.sub(np.hypot(x, y)).mul(20).tanh();
show(flower, "The original");

// The largest singular values carry most of the picture.
const [u, s, vt] = np.linalg.svd(flower, { fullMatrices: false });
for (const rank of [3, 12]) {
  const left = u.get(`:, :${rank}`).mul(s.get(`:${rank}`));
  show(left.matmul(vt.get(`:${rank}`)), `Rank ${rank}`);
}
show(s.get(":40"), "Singular values");
