import * as np from "numlane";

const across = np.linspace(-2, 0.9, 660);
const down = np.linspace(-1, 1, 440);
const [cx, cy] = np.meshgrid(across, down);
const [x, y, steps] = [cx.copy(), cy.copy(), np.zerosLike(cx)];

// Chains of elementwise calls are fused into SIMD loops.
// A scope frees what was made in it: optional, and faster.
for (let i = 0; i < 60; i++) {
  np.scope(() => {
    steps.assignAdd(x.square().add(y.square()).lt(16));
    const nextX = x.square().sub(y.square()).add(cx);
    y.assign(x.mul(y).mul(2).add(cy));
    x.assign(nextX);
  });
}

const escaped = steps.lt(60);
const shade = np.where(escaped, steps.sqrt(), 0);
show(shade, { title: "The Mandelbrot set", palette: "magma" });
console.log("Share that escaped:", escaped.mean().round(3));
