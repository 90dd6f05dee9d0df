import * as np from "numlane";
import * as fetching from "numlane/fetch";
import * as torch from "numlane/torch";

export const total: np.NdArray = np.zeros([2, 3], "float32").add(1).sum(0);

// @ts-expect-error There is no such dtype.
np.zeros([2, 3], "float33");
// @ts-expect-error Nor is there as an option,
np.sum(total, { dtype: "float" });
// @ts-expect-error or in a method,
total.astype("double");
// @ts-expect-error or in an elementwise function.
np.add(total, 1, { dtype: "int" });

export const kept: np.NdArray = np.sum(total, { axis: 0, keepdims: true }).mean(0, { keepdims: true });
// @ts-expect-error The option is keepdims.
np.sum(total, { keepDims: true });
// @ts-expect-error The option is axis.
total.sum({ dim: 0 });
// @ts-expect-error An axis is a number.
np.sum(total, { axis: "0" });
// @ts-expect-error There is no such mode.
np.pad(total, 1, { mode: "mirror" });
// @ts-expect-error There is no such setting.
np.config({ fuse: false });
// @ts-expect-error An operand is missing.
np.matmul(total);

export const loaded: Promise<np.NdArray> = fetching.init().then(() => fetching.ones([2]));

const loss = ({ w }: { w: np.NdArray }, x: np.NdArray) => w.mul(x).sum();
export const gradient: { w: np.NdArray } = np.grad(loss)({ w: total }, total);
export const both: [np.NdArray, { w: np.NdArray }] = np.valueAndGrad(loss)({ w: total }, total);

// @ts-expect-error A gradient takes its function's arguments.
np.grad(loss)(total);

const model = ({ w }: { w: np.NdArray; b?: null }, x: np.NdArray) => ({ y: w.mul(x) });
type ByW = { w: np.NdArray };
const withAux = (x: np.NdArray) => [x.sum(), "label"] as const;
export const labelled: [np.NdArray, string] = np.grad(withAux, { hasAux: true })(1);
export const valued: [[np.NdArray, number], [np.NdArray]] = np.valueAndGrad((x: np.NdArray) => [x, 1], {
  argnums: [0],
  hasAux: true,
})(1);
export const pulled: [ByW, np.NdArray] = np.vjp(model, { w: total }, 2)[1]({ y: [1, 2] });
export const pulledAux: string = np.vjp(withAux, total, { hasAux: true })[2];
export const pushed: { y: np.NdArray } = np.jvp(model, [{ w: total, b: null }, 2], [{ w: 1 }, null])[1];
export const pushedAux: string = np.jvp(withAux, [total], [total], { hasAux: true })[2];
export const jacobian: { y: [np.NdArray, ByW] } = np.jacfwd(model, { argnums: [1, 0] })({ w: total }, 2);
export const curvature: { w: ByW } = np.hessian(loss)({ w: total }, 2);
export const ruled: np.NdArray = np.customVjp(loss, (g, _, { w }, x) => [{ w: g.mul(x) }, g.mul(w)])(
  { w: total },
  total,
);

// @ts-expect-error A cotangent has the structure of the result.
np.vjp(model, { w: total }, 2)[1]({ z: total });
// @ts-expect-error A rule gives a gradient for each argument.
np.customVjp(loss, (g) => [{ w: g }]);

class Square extends torch.autograd.Function {
  static forward(ctx: torch.autograd.FunctionContext, x: torch.Tensor): torch.Tensor {
    ctx.saveForBackward(x);
    return x.mul(x);
  }

  static backward(ctx: torch.autograd.FunctionContext, g: torch.Tensor): torch.Tensor {
    return g.mul(2).mul(ctx.savedTensors[0] as torch.Tensor);
  }
}
const weight = torch.ones(1, { requiresGrad: true });
export const slopes: torch.Tensor[] = torch.autograd.grad(Square.apply(weight), weight, { createGraph: true });

// @ts-expect-error An unused input gives null.
export const unused: torch.Tensor[] = torch.autograd.grad(weight, weight, { allowUnused: true });

export const [values, indices]: torch.Tensor[] = torch.ones(2, 3).transpose(0, 1).max(1);
export const largest: torch.Tensor = torch.tensor([1, 2], { requiresGrad: true }).max();

const logits: torch.Tensor = torch.randn(2, 3, { dtype: torch.float32, requiresGrad: true });
const mask: torch.Tensor = torch.tril(torch.onesLike(logits, { dtype: torch.bool })).logicalNot();
export const masked: torch.Tensor = logits.maskedFill(mask, -torch.inf).softmax({ dim: -1 }).view(-1, 3);
export const best: torch.Tensor[] = [torch.topk(logits, 2, { dim: 1 }).indices, logits.max({ dim: 1 }).values];
export const parts: torch.Tensor[] = [
  ...logits.split([1, 2], 1),
  ...torch.where(mask),
  ...mask.nonzero({ asTuple: true }),
];
export const single: torch.Tensor[] = [
  torch.sub(1, logits).var(1, { keepdim: true, correction: 0 }),
  torch.multinomial(masked, { numSamples: 1 }),
  torch.randint(0, 5, [2]).add(torch.randint(5, [2])),
  torch.einsum("ij,ij->i", logits, logits).median(),
  torch.full([2], 0.5).lerp_(logits, 0.1).addcmul_(logits, logits, { value: 2 }).normal_(0, 0.02),
  logits.newZeros(2, 2).set(":, 0", 1).where(mask, 0),
  mask.nonzero().unique(),
  torch.linspace(0, 1, { steps: 3, dtype: torch.double }),
];
export const facts: [boolean, number, number] = [
  torch.allclose(logits, logits, { atol: 1 }),
  logits.ndim,
  torch.numel(mask),
];

// @ts-expect-error A tensor has dims, not axes.
logits.sum({ axis: 0 });
// @ts-expect-error `index` is required, by position or by name.
logits.gather({ dim: 0 });
// @ts-expect-error Only a binary function takes a number first.
torch.exp(1);
// @ts-expect-error A reduction has no twin.
logits.sum_();
// @ts-expect-error There is no such mode.
logits.div_(2, { roundingMode: "ceil" });

// @ts-expect-error The option is requiresGrad.
torch.tensor([1], { requires_grad: true });

export const ready: Promise<boolean> = np.gpu.init();
export const fetched: Promise<np.NdArray> = total.gpu().cpu();
export const offloaded: Promise<{ sum: np.NdArray }> = np.offload((a, b) => ({ sum: a.add(b) }), total, total);

export const [q, r]: np.NdArray[] = np.linalg.qr(total);
// @ts-expect-error There is no such mode.
np.linalg.qr(total, { mode: "thin" });
export const spectrum: np.NdArray = np.fft.rfft(total, { norm: "ortho" });
// @ts-expect-error There is no such norm.
np.fft.rfft(total, { norm: "unit" });
export const drawn: np.NdArray = np.random.defaultRng(1).normal({ scale: 2, size: [3] });
// @ts-expect-error The option is scale.
np.random.defaultRng(1).normal({ std: 2 });
export const peaked: np.NdArray = np.random.defaultRng(1).triangular(0, [1, 2], drawn, { size: [3] });
export const children: np.random.Generator[] = np.random.defaultRng(1).spawn(2);
const [count, generator] = [np.array(3), np.random.defaultRng(1)];
export const counted = [generator.bytes(count), generator.spawn(count), generator.zipf({ a: 2, size: [count] })];
generator.multivariateHypergeometric([4, 5], count, count);
// @ts-expect-error: the legacy functions only throw.
np.random.randn(2, 3);
export const saved: Uint8Array = np.save(np.loadtxt("1,2", { delimiter: ",", dtype: "int32" }));
// @ts-expect-error The option is skiprows.
np.loadtxt("1,2", { skipRows: 1 });
