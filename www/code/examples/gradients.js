import * as np from "numlane";

// np.grad turns a function into its derivative, and it nests.
const slope = np.grad((x) => x.tanh().sum());
const bend = np.grad((x) => slope(x).sum());

const x = np.linspace(-4, 4, 400);
plot(x, { tanh: x.tanh(), slope: slope(x), bend: bend(x) }, "tanh");

// Descend Rosenbrock's valley, whose floor is at (1, 1).
const descend = np.valueAndGrad(([a, b]) => {
  const wall = b.sub(a.square()).square().mul(100);
  return wall.add(a.sub(1).square());
});
let point = np.array([-1.2, 1]);
let velocity = np.zeros(2);
const heights = [];
for (let i = 0; i < 1000; i++) {
  const [height, gradient] = descend(point);
  velocity = velocity.mul(0.95).sub(gradient.mul(0.001));
  point = point.add(velocity);
  heights.push(height.item());
}
show(np.log10(heights), "log10 of the height");
console.log("Arrived at", point.round(3));
