import * as np from "numlane";

// 2,000 random walks of 500 steps, one to a column.
const rng = np.random.defaultRng(42);
const walks = rng.standardNormal([500, 2000]).cumsum(0);
show(walks.get(":, :6"), { title: "Six walks", view: "lines" });

// Their spread grows as the square root of time.
const [low, median, high] = np.percentile(walks, [5, 50, 95], 1);
const time = np.arange(1, 501);
const theory = time.sqrt().mul(1.645);
plot(time, { low, median, high, theory }, "Percentiles");

show(walks.get(-1), { title: "Where they end", view: "histogram" });
