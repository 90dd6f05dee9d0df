import * as np from "numlane";
import * as torch from "numlane/torch";

// Fit a polynomial to a sine, as you would in PyTorch.
const x = np.linspace(-1, 1, 200).astype("float32");
const sine = x.mul(np.pi).sin();
const powers = torch.fromNumpy(np.vander(x, 6));
const target = torch.fromNumpy(sine);
const weights = torch.zeros([6]).requiresGrad_();

const losses = [];
for (let step = 0; step < 1000; step++) {
  const error = powers.matmul(weights).sub(target);
  const loss = error.mul(error).mean();
  loss.backward();
  torch.noGrad(() => weights.sub_(weights.grad, { alpha: 0.7 }));
  weights.grad = null;
  losses.push(loss.item());
}

const fitted = powers.matmul(weights);
plot(x, { sine, fitted }, "The fit");
show(losses, "Loss");
