import * as np from "numlane";

np.gpu.init().then(async () => {
  const doubled = await np.array([1, 2], "float32").gpu().mul(2).cpu();
  console.log(JSON.stringify(doubled.toArray()));
});
