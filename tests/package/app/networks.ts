// torch.nn and torch.optim, as a strict project uses them.
import * as np from "numlane";
import * as torch from "numlane/torch";

const { nn, optim } = torch;
const F = nn.functional;

class Block extends nn.Module {
  attention = new nn.MultiheadAttention(8, 2, { batchFirst: true });
  gain = new nn.Parameter(torch.ones(8));
  override forward(x: torch.Tensor, mask?: torch.Tensor): torch.Tensor {
    const [y] = this.attention.forward(x, x, x, { keyPaddingMask: mask, needWeights: false });
    return F.dropout(y.mul(this.gain), 0.1, this.training);
  }
}

const blocks = new nn.ModuleList([new Block(), new Block()]);
export const gains: torch.nn.Parameter[] = [blocks.get(-1).gain, ...[...blocks].map(({ gain }) => gain)];

const model = new nn.Sequential(new nn.Conv2d(3, 8, { kernelSize: 3, padding: "same" }), new nn.ReLU(true)).eval();
export const missing: string[] = model.to("float16").loadStateDict(np.loadSafetensors(new Uint8Array())).missingKeys;
export const features: torch.Tensor = F.interpolate(model.forward(torch.ones(1, 3, 4, 4)), { scaleFactor: 2 });
export const loss: torch.Tensor = new nn.CrossEntropyLoss({ labelSmoothing: 0.1 }).forward(features, features);

const lstm = new nn.LSTM(2, 3, { bidirectional: true });
export const lastMemory: torch.Tensor = lstm.forward(torch.ones(4, 2))[1][1];
export const filled: torch.Tensor = nn.init.kaimingNormal_(new nn.Linear(2, 2).weight, { mode: "fan_out" });

const optimizer = new optim.AdamW([{ params: model.parameters(), weightDecay: 0 }], { betas: [0.9, 0.95] });
for (const group of optimizer.paramGroups) group.lr = 0.1;
optimizer.loadStateDict(optimizer.stateDict());
export const stepped: number = optimizer.step(() => 1);
export const rates: number[] = new optim.lrScheduler.StepLR(optimizer, { stepSize: 3 }).getLastLr();
export const norm: torch.Tensor = nn.utils.clipGradNorm_(model.parameters(), 1);

// @ts-expect-error The number of outputs is missing.
new nn.Linear(3);
// @ts-expect-error The option is paddingMode.
new nn.Conv2d(3, 8, 3, { padding_mode: "reflect" });
// @ts-expect-error There is no such reduction.
F.mseLoss(features, features, { reduction: "average" });
// @ts-expect-error SGD has no betas.
new optim.SGD([{ params: model.parameters(), betas: [0.9, 0.95] }]);
// @ts-expect-error A module is not a function.
new nn.Sequential(F.relu);
