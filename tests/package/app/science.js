import * as np from "numlane";

// Each line runs a wasm module of its own.
const solved = np.linalg.solve(np.diag([2, 4]), [2, 8]).toArray();
const spectrum = np.fft.rfft([1, 2, 3, 4]).real.toArray();
const draws = np.random.defaultRng(42).integers(0, 100, 3).toArray();
const loaded = np.load(np.save([1, 2])).toArray();
console.log(JSON.stringify({ solved, spectrum, draws, loaded }));
