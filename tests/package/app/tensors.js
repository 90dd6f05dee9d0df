import * as np from "numlane";
import * as torch from "numlane/torch";

// Both entries must reach the same library, or np would not know a Tensor.
const x = torch.tensor([1, 2], { requiresGrad: true });
np.square(x).sum().backward();
console.log(JSON.stringify([x.grad.tolist(), x.grad.numpy() instanceof np.NdArray]));
