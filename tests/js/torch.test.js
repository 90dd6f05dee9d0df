// What torch-oracle.test.js cannot ask PyTorch: making tensors, JavaScript's call forms, and chains of calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertArray, assertThrows, DTYPES, LONG, nameOf, Refusal } from "./support/arrays.js";
import { assertTensor, grid, leaf, rows } from "./support/tensors.js";

const { tensor } = torch;

const VALUES = [
  [() => tensor([1, 2]), "float32", "[1, 2]"],
  [() => tensor([1n, 2n]), "int64", "[1, 2]"],
  [() => tensor([true]), "bool", "[true]"],
  [() => tensor(Float64Array.of(0.1)), "float64", "[0.1]"],
  [() => tensor([1, 2], { dtype: "int32" }), "int32", "[1, 2]"],
  [() => tensor([tensor(1), tensor(2)]), "float32", "[1, 2]"],
  [() => torch.zeros(1, 2), "float32", "[[0, 0]]"],
  [() => torch.ones([1, 2], { dtype: "int64" }), "int64", "[[1, 1]]"],
  [() => torch.ones(2, 1, { dtype: "float64" }), "float64", "[[1], [1]]"],
  [() => torch.arange(3), "int64", "[0, 1, 2]"],
  [() => torch.arange(5, 0, -2), "int64", "[5, 3, 1]"],
  [() => torch.arange(1, 2.5, 0.5), "float32", "[1, 1.5, 2]"],
  [() => torch.arange(2n), "int64", "[0, 1]"],
  [() => torch.arange(tensor(2n)), "int64", "[0, 1]"],
  [() => torch.full([2], 3), "float32", "[3, 3]"],
  [() => torch.full([2], 3n), "int64", "[3, 3]"],
  [() => torch.full([1], tensor(3, { dtype: torch.half })), "float16", "[3]"],
  [() => torch.where(tensor([true, false]), 1, 0), "float32", "[1, 0]"],
  [() => torch.sub(1, tensor([3n])), "int64", "[-2]"],
  [() => torch.div(1, tensor([4n])), "float32", "[0.25]"],
  [() => torch.add(1, 2), "float32", "3"],
  [() => grid().indexSelect(1, [2, 0]), "float32", "[[2, 0], [5, 3]]"],
  [() => grid().view(grid().shape.slice(0, 1), 1, -1), "float32", "[[[0, 1, 2]], [[3, 4, 5]]]"],
  [() => grid().reshape(tensor(6n)), "float32", "[0, 1, 2, 3, 4, 5]"],
  [() => grid().sum(undefined, undefined), "float32", "15"],
  [() => grid().clone().set(":, 1:", 9), "float32", "[[0, 9, 9], [3, 9, 9]]"],
  [() => grid().mT, "float32", "[[0, 3], [1, 4], [2, 5]]"],
  [() => torch.cat([tensor([1]), tensor([2, 3])]), "float32", "[1, 2, 3]"],
  [() => torch.cat([grid(), torch.ones(2, 1)], 1), "float32", "[[0, 1, 2, 1], [3, 4, 5, 1]]"],
  [() => torch.stack([tensor([1, 2]), tensor([3, 4])], 1), "float32", "[[1, 3], [2, 4]]"],

  [() => grid().transpose(0, 1), "float32", "[[0, 3], [1, 4], [2, 5]]"],
  [() => grid().t(), "float32", "[[0, 3], [1, 4], [2, 5]]"],
  [() => grid().T.reshape(-1), "float32", "[0, 3, 1, 4, 2, 5]"],
  [() => grid().T.contiguous().view(6), "float32", "[0, 3, 1, 4, 2, 5]"],
  [() => tensor([1, 2]).repeat(2), "float32", "[1, 2, 1, 2]"],
  [() => tensor([1, 2]).repeat(2, 2), "float32", "[[1, 2, 1, 2], [1, 2, 1, 2]]"],
  [() => tensor([[1], [2]]).expand(-1, 2), "float32", "[[1, 1], [2, 2]]"],
  [() => grid().get(":, 1:").get(1), "float32", "[4, 5]"],
  [() => grid().get(grid().gt(3)), "float32", "[4, 5]"],
  [() => grid().get(torch.arange(2), [2, 0]), "float32", "[2, 3]"],

  [() => grid().gt(1).sum(), "int64", "4"],
  [() => tensor([200, 200], { dtype: "uint8" }).sum(), "int64", "400"],
  [() => grid().matmul(grid().t()), "float32", "[[5, 14], [14, 50]]"],

  [
    () =>
      tensor([1, 2])
        .add(1)
        .mul(tensor([2, 3]))
        .sub(1)
        .div(2),
    "float32",
    "[1.5, 4]",
  ],
  [() => tensor([1, -2]).neg().pow(3).abs(), "float32", "[1, 8]"],
  [() => tensor([-2, 2]).clamp({ min: tensor(0) }), "float32", "[0, 2]"],
  [() => tensor([1.9, -1.9]).long(), "int64", "[1, -1]"],
  [() => tensor([1.9]).int(), "int32", "[1]"],
  [() => tensor([0, 2]).bool(), "bool", "[false, true]"],
  [() => tensor([0.5]).double(), "float64", "[0.5]"],
  [() => tensor([1]).to("int16").to("cpu"), "int16", "[1]"],

  [() => np.add(tensor([1, 2]), 1), "float32", "[2, 3]"],
  [() => np.concatenate([np.ones([1], "float32"), tensor([2])]), "float32", "[1, 2]"],
  [() => np.split(tensor([1, 2]), 2)[1], "float32", "[2]"],
  [() => np.repeat(tensor([1, 2]), 2), "float32", "[1, 1, 2, 2]"],
];

for (const [call, dtype, values] of VALUES) test(nameOf(call), () => assertTensor(call(), dtype, rows(values)));

const block = () => torch.zeros(2, 1, 3, 4);

const SHAPES = [
  [() => block().transpose(0, -1), [4, 1, 3, 2]],
  [() => block().permute(2, 0, 3, 1), [3, 2, 4, 1]],
  [() => block().permute([2, 0, 3, 1]), [3, 2, 4, 1]],
  [() => block().view(-1, 4), [6, 4]],
  [() => block().view([4, 6]), [4, 6]],
  [() => block().expand(5, -1, 7, -1, 4), [5, 2, 7, 3, 4]],
  [() => block().repeat(2, 1, 3, 1, 2), [2, 2, 3, 3, 8]],
  [() => block().unsqueeze(-1), [2, 1, 3, 4, 1]],
  [() => block().squeeze(), [2, 3, 4]],
  [() => block().squeeze(0), [2, 1, 3, 4]],
  [() => block().flatten(), [24]],
  [() => block().flatten(1), [2, 12]],
  [() => block().flatten(0, 2), [6, 4]],
  [() => tensor([1, 2]).t(), [2]],
];

for (const [call, shape] of SHAPES) test(nameOf(call), () => assert.deepEqual(call().shape, shape));

test("size, dim, numel, item and device describe a tensor", () => {
  const t = grid();
  assert.deepEqual([t.size(), t.size(0), t.size(-1), t.dim(), t.numel(), t.device], [[2, 3], 2, 3, 2, 6, "cpu"]);
  assert.equal(tensor([[7]]).item(), 7);
});

const REFUSALS = [
  [() => grid().item(), RangeError],
  [() => grid().size(2), RangeError],
  [() => grid().to("float33"), Refusal, /float33/],
  [() => grid().to("tpu"), Refusal, /tpu/],
  [() => grid().T.view(6), RangeError, /reshape/],
  [() => grid().repeat(2), RangeError],
  [() => grid().expand(4, 3), RangeError],
  [() => grid().permute(0, 0), RangeError],
  [() => block().t(), RangeError],
  [() => tensor([1], { requires_grad: true }), TypeError, /requiresGrad/],
  [() => torch.arange(3).add_(0.5), Refusal],
  [() => torch.arange(3).div_(2), Refusal],
  [() => tensor([1]).add_(grid()), RangeError],
  [() => grid().indexFill_(1, torch.arange(4), 0), RangeError],
];

for (const [call, ...expected] of REFUSALS) test(`${nameOf(call)} throws`, () => assertThrows(call, ...expected));

// Each is applied to the transpose of `grid()`, and must show in the grid.
const IN_PLACE = [
  [(t) => t.add_(tensor([10, 20])), "[[10, 11, 12], [23, 24, 25]]"],
  [(t) => t.sub_(1), "[[-1, 0, 1], [2, 3, 4]]"],
  [(t) => t.mul_(t), "[[0, 1, 4], [9, 16, 25]]"],
  [(t) => t.div_(2), "[[0, 0.5, 1], [1.5, 2, 2.5]]"],
  [(t) => t.add_(tensor([1], { dtype: "float64" })), "[[1, 2, 3], [4, 5, 6]]"],
  [(t) => t.eq_(4), "[[0, 0, 0], [0, 1, 0]]"],
  [(t) => t.clamp_(1, 4), "[[1, 1, 2], [3, 4, 4]]"],
  [(t) => t.maskedFill_(t.gt(3), -1), "[[0, 1, 2], [3, -1, -1]]"],
  [(t) => t.square_().sqrt_().neg_(), "[[-0, -1, -2], [-3, -4, -5]]"],
  [(t) => t.scatterAdd_(1, tensor([[1n, 1n]]), t), "[[0, 1, 2], [6, 4, 5]]"],
  [(t) => t.indexCopy_(0, tensor([1n, 2n]), t.narrow(0, 0, 2)), "[[0, 0, 1], [3, 3, 4]]"],
  [(t) => t.set(0, 8), "[[8, 1, 2], [8, 4, 5]]"],
  [(t) => t.fill_(7), "[[7, 7, 7], [7, 7, 7]]"],
  [(t) => t.zero_(), "[[0, 0, 0], [0, 0, 0]]"],
  [(t) => t.copy_(torch.arange(2)), "[[0, 0, 0], [1, 1, 1]]"],
  [(t) => t.indexFill_(0, tensor([0n, 2n]), -1), "[[-1, 1, -1], [-1, 4, -1]]"],
  [(t) => t.indexFill_(-1, tensor([1n]), 9), "[[0, 1, 2], [9, 9, 9]]"],
];

for (const [write, values] of IN_PLACE) {
  test(`${write} writes through a view and returns it`, () => {
    const base = grid();
    const view = base.t();
    assert.equal(write(view), view);
    assertTensor(base, "float32", rows(values));
  });
}

test("in-place methods do not round through another dtype", () => {
  const big = 2n ** 60n + 1n;
  const t = torch
    .zeros(3, { dtype: "int64" })
    .fill_(big)
    .add_(1)
    .indexFill_(0, tensor([0n]), big)
    .clamp_(0);
  assert.deepEqual(t.numpy().toArray({ bigint: true }), [big, big + 1n, big + 1n]);
  assertTensor(torch.zeros(1, { dtype: "float64" }).fill_(0.1).add_(0.2), "float64", [0.1 + 0.2]);
});

test("views share memory, and copies do not", () => {
  const isShared = (derive) => {
    const base = grid();
    derive(base).fill_(9);
    return base.tolist()[0][0] === 9;
  };
  const views = [
    (t) => t.view(-1),
    (t) => t.reshape(3, 2),
    (t) => t.permute(1, 0),
    (t) => t.unsqueeze(0).squeeze(),
    (t) => t.flatten(),
    (t) => t.get(0),
    (t) => t.get(0, 0),
    (t) => t.data,
    (t) => t.detach(),
    (t) => t.contiguous(),
    (t) => t.float(),
    (t) => t.to("float32"),
  ];
  const copies = [(t) => t.clone(), (t) => t.repeat(1, 1), (t) => t.T.contiguous(), (t) => t.double(), tensor];
  for (const derive of [...views, ...copies]) assert.equal(isShared(derive), views.includes(derive), `${derive}`);
});

test("fromNumpy and numpy share memory with the array, and tensor copies it", () => {
  const array = np.zeros([2], "float64");
  const [shared, copied] = [torch.fromNumpy(array), tensor(array)];
  shared.add_(1).numpy().set(0, 5);
  assertArray(array, "float64", [5, 1]);
  assertTensor(shared, "float64", [5, 1]);
  assertTensor(copied, "float64", [0, 0]);
});

test("the dtype constants are the dtypes' names", () => {
  for (const dtype of DTYPES) assert.equal(torch[dtype], dtype);
  const { short, int, long, half, float, double, cfloat, cdouble } = torch;
  assert.equal(
    [short, int, long, half, float, double, cfloat, cdouble].join(" "),
    "int16 int32 int64 float16 float32 float64 complex64 complex128",
  );
  assert.deepEqual([torch.finfo(torch.half).min, torch.iinfo(torch.int8).max], [-65504, 127]);
});

test("ndim, isLeaf and isTensor", () => {
  const w = leaf([1, 2]);
  assert.deepEqual([grid().ndim, tensor(1).ndim], [2, 0]);
  assert.deepEqual([w.isLeaf, w.mul(2).isLeaf, grid().isLeaf], [true, false, true]);
  assert.deepEqual([w, np.ones(1), null].map(torch.isTensor), [true, false, false]);
});

test("a tracked 0-d tensor is not taken for a plain number, though it has ndim", () => {
  assertThrows(() => np.round(np.ones(2), { decimals: leaf(1) }), TypeError, /no gradient/);
  assertThrows(() => grid().add(1, { alpha: leaf(1) }), TypeError, /no gradient/);
});

test("values and indices can be taken by name, and leave a scope as any list does", () => {
  const found = np.scope(() =>
    torch
      .arange(LONG)
      .expand(LONG >> 2, -1)
      .T.max(1),
  );
  assert.deepEqual([found.values, found.indices], [...found]);
  assert.deepEqual([found.values.get(-1).item(), found.indices.sum().item()], [LONG - 1, 0]);
  assert.deepEqual(
    grid()
      .topk(1)
      .map((part) => part.tolist()),
    rows("[[[2], [5]], [[2], [2]]]"),
  );
});

test("inferenceMode stops recording, and enableGrad starts it again", () => {
  const w = leaf([1]);
  const state = () => [torch.isGradEnabled(), w.mul(2).requiresGrad];
  assert.deepEqual(torch.inferenceMode(state), [false, false]);
  assert.deepEqual(
    torch.noGrad(() => torch.enableGrad(state)),
    [true, true],
  );
  assert.deepEqual(state(), [true, true]);
});

test("a twin refuses a tensor that requires a gradient, except under noGrad", () => {
  const index = tensor([0n]);
  const writes = [
    (w) => w.add_(1),
    (w) => w.sqrt_(),
    (w) => w.indexAdd_(0, index, tensor([1])),
    (w) => w.set(0, 1),
    (w) => w.uniform_(),
  ];
  for (const write of writes) {
    const w = leaf([4, 4]);
    assertThrows(() => write(w), TypeError, /tracked tensor.*noGrad/);
    assert.deepEqual(w.tolist(), [4, 4]);
    torch.noGrad(() => write(w));
    assert.ok(w.tolist()[0] !== 4 && w.requiresGrad);
  }
  assertThrows(() => tensor([1]).add_(leaf([1])), TypeError, /tracked tensor/);
});

test("a 0-d index is not read inside compile or vmap", () => {
  const row = (index) => grid().get(index);
  const compiled = torch.compile(row);
  for (const i of [0, 1, 0]) assert.deepEqual(compiled(tensor(BigInt(i))).tolist(), grid().tolist()[i]);
  assertTensor(np.vmap(row)(tensor([1n, 0n])), "float32", rows("[[3, 4, 5], [0, 1, 2]]"));
});

test("a call that keeps coming gives what it gave at first, for other values too", () => {
  const calls = [
    (x, k) => x.add(k),
    (x, k) => torch.sub(k, x),
    (x, k) => x.pow(k),
    (x, k) => x.mul(tensor(k, { dtype: "float64" })),
    (x, k) => x.gt(2).add(k),
    (x, k) => x.long().mul(k),
    (x, k) => x.sum(k % 2),
    (x, k) => x.var(k % 2),
    (x, k) => x.argmax(k % 2),
    (x, k) => x.byte().cumsum(k % 2),
    (x) => x.int().exp(),
    (x) => x.max(x.flip(0)),
  ];
  const results = () => calls.flatMap((call) => [1, 2, 3].map((k) => String(call(grid(), k))));
  const first = results();
  for (let i = 0; i < 100; i++) assert.deepEqual(results(), first);
});

const MESSAGES = [
  [() => grid().sum(2), "sum: dim 2 is out of range for 2 dimensions"],
  [() => grid().size(2), "size: dim 2 is out of range for 2 dimensions"],
  [() => grid().sum({ axis: 0 }), 'sum: unknown option "axis"; use dim, keepdim, dtype'],
  [() => grid().mul([1, 2]), "mul: shapes [2, 3] and [2] do not broadcast (3 against 2 on the last dim)"],
  [() => torch.cat([grid(), grid().T]), "cat: shapes [2, 3] and [3, 2] must agree except on dim 0"],
  [() => grid().gather(0), "gather: index is missing"],
  [() => grid().gather(0, grid()), "gather: index must be integers, not float32; convert it with .long()"],
  [() => grid().item(), "item: shape [2, 3] has 6 elements, not 1; index it with get, or use tolist"],
  [() => torch.exp([1]), "exp: input must be a tensor, not [1]"],
];

for (const [call, message] of MESSAGES)
  test(`${nameOf(call)} says "${message}"`, () => assert.throws(call, { message }));
