import * as np from "numlane";

// A row and a column broadcast to a grid, as in NumPy.
const x = np.linspace(-9, 9, 900);
const y = np.linspace(-4, 4, 400).reshape(-1, 1);

// Ripples spread from three stones, and fade with distance.
let water = np.zeros([400, 900]);
for (const stone of [-3.5, 0, 3.5]) {
  const r = np.hypot(x.sub(stone), y.sub(np.cos(stone)));
  water = water.add(r.mul(6).cos().div(r.add(2)));
}
show(water, "Three stones in a pond");

// Indexing takes Python's syntax, and gives views.
const middle = water.get("200, :");
const roughness = water.std(0);
plot(x, { middle, roughness }, "Across the pond");

show(water.get("::100, ::150").round(3), "A few samples");
console.log("Highest crest:", water.max());
