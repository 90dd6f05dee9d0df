import * as np from "numlane";

// np.evaluate runs lines of NumPy as Python writes them.
const t = np.linspace(0, 12 * np.pi, 3000);
const [x, y] = np.evaluate(
  `r = exp(cos(t)) - 2 * cos(4 * t) + sin(t / 12) ** 5
  r * sin(t), r * cos(t)`,
  { t },
);
plot(x, y, "The butterfly curve");

// It can write to your arrays too. Heat spreads along a rod:
const u = np.zeros(200).at("80:120").set(1);
const before = u.copy();
const step = "u[1:-1] += k * (u[2:] - 2 * u[1:-1] + u[:-2])";
for (let i = 0; i < 500; i++) np.evaluate(step, { u, k: 0.4 });
plot({ before, after: u }, "Heat");
console.log("Heat in the rod:", u.sum().round(1));
