import * as np from "numlane";

np.enableThreads(2).then((threads) => {
  console.log(JSON.stringify({ threads, sum: np.ones([1_000_000]).mul(3).sum().item() }));
});
