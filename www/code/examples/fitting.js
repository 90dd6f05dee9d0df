import * as np from "numlane";

// A seed gives the same numbers as NumPy's default_rng.
const rng = np.random.defaultRng(7);
const x = np.sort(rng.uniform(-3, 3, 200));
const cubic = [0.5, -1, -2, 3];
const measured = np.polyval(cubic, x).add(rng.normal(0, 1.5, 200));

const [coefficients] = np.linalg.lstsq(np.vander(x, 4), measured);
const fitted = np.polyval(coefficients, x);
plot(x, { measured, fitted }, { title: "Fit", dots: ["measured"] });

const labels = ["x³", "x²", "x", "1"];
show([cubic, coefficients], { title: "True and fitted", labels });
show(measured.sub(fitted), { title: "Residuals", view: "histogram" });
