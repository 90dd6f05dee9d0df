import * as np from "numlane";

const text = `month,rain,sun
1,78,52
2,61,77
3,55,121
4,47,180`;

const weather = np.loadtxt(text, { delimiter: ",", skiprows: 1 });
show(weather, { title: "From CSV", labels: ["month", "rain", "sun"] });

// These bytes are an .npz file, which Python reads back equal.
const bytes = np.savezCompressed({ weather, mean: weather.mean(0) });
console.log(`An archive of ${bytes.length} bytes`);

const { mean } = np.load(bytes);
console.log(np.savetxt(mean, { fmt: "%.2f" }));
