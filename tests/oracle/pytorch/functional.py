"""Calls of `torch.nn.functional`: each result, its gradients, its dtype in 16 bits, and the arguments that it changes."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
import torch.nn.functional as F
from networks import Call, Case, call, dtype_of, encoded, loss, mapped, member, rand, randn, tensors_in

REDUCTIONS = ("mean", "sum", "none")


def _fixed(x: torch.Tensor) -> torch.Tensor:
    """Marks an argument that has no gradient."""
    x.is_fixed = True
    return x


def _activations() -> Iterator[Call]:
    x = torch.cat([3 * randn(2, 6), torch.tensor([[0, 1, -1, 3, -3, 6], [2, -2, 25, -25, 0.5, 7]])]).bfloat16().double()
    names = "relu relu6 selu silu mish hardsigmoid hardswish sigmoid logsigmoid tanh softsign leakyRelu elu gelu"
    yield from ((name, [x]) for name in f"{names} softplus hardtanh glu softmax logSoftmax".split())
    yield from [("leakyRelu", [x, 0.3]), ("elu", [x, {"alpha": 0.5}]), ("gelu", [x, {"approximate": "tanh"}])]
    yield from [("softplus", [x, 2, 3]), ("hardtanh", [x, -2, 3]), ("glu", [x, 0]), ("glu", [randn(3)])]
    yield from (("prelu", [x, rand(count)]) for count in (1, 6, 2))
    yield from [("prelu", [randn(2, 3, 2, 2), rand(3)]), ("prelu", [randn(4), rand(1)])]
    for name, shape, dim in product(("softmax", "logSoftmax"), ((), (4,), (2, 3, 2), (2, 3, 2, 2)), (None, 0, -1, 4)):
        yield name, [randn(*shape), dim]
    yield from (("dropout", [x, *rest]) for rest in ([0], [1], [0.5, False], [1.5], [-0.1, False]))


def _products() -> Iterator[Call]:
    for shape in ((3,), (2, 3), (2, 2, 3), (0, 3), (2, 4)):
        yield from (("linear", [randn(*shape), randn(4, 3), *bias]) for bias in ([], [None], [randn(4)]))
    yield "linear", [randn(2, 3), randn(3)]
    for indices, padding in product((2, [0, 4, 4], [[1, 2], [3, 1]], [5], [-1]), (None, 1, -1, 5)):
        yield "embedding", [torch.tensor(indices), randn(5, 3), padding]
    yield "embedding", [torch.tensor([1, 0], dtype=torch.int32), randn(5, 3)]
    for indices, count in product((1, [0, 3, 1], [[1], [2]], [-1]), (-1, 3, 5)):
        yield "oneHot", [torch.tensor(indices), count]
    with_zeros = torch.cat([randn(2, 4), torch.zeros(1, 4)])
    for p, dim in product((1, 2, 3, float("inf")), (0, 1, -1)):
        yield "normalize", [with_zeros, p, dim, 0.01]
    yield from (("normalize", [randn(3, 4), p]) for p in (0, 0.5, -1, float("-inf")))
    yield from [("normalize", [randn(2, 3, 2)]), ("normalize", [randn(2, 3, 2), {"dim": [1, 2]}])]
    yield from (("cosineSimilarity", [randn(3, 4), other]) for other in (randn(3, 4), randn(4), randn(3, 1), randn(2, 4)))
    yield "cosineSimilarity", [randn(2, 1, 4), randn(3, 4), {"dim": -1}]
    yield "cosineSimilarity", [_fixed(with_zeros.clone()), randn(3, 4), 1, 0.01]


def _windows() -> Iterator[Call]:
    settings = [{}, {"stride": 2}, {"padding": 2, "dilation": 2}, {"groups": 2}, {"padding": "same"}, {"padding": "valid"}]
    for dims, batch in product((1, 2), ((), (2,))):
        x, kernel = randn(*batch, 4, *(7, 6)[:dims]), (2, 3)[:dims]
        uneven = {"stride": [2, 1][:dims], "padding": [1, 0][:dims]}
        for options in (*settings, uneven, {"padding": "same", "stride": 2}):
            groups = options.get("groups", 1)
            yield f"conv{dims}d", [x, randn(2, 4 // groups, *kernel), randn(2), options]
        for options in (*settings[:4], {**uneven, "outputPadding": [1, 0][:dims]}):
            yield f"convTranspose{dims}d", [x, randn(4, 2, *kernel), randn(2 * options.get("groups", 1)), options]
        yield f"conv{dims}d", [x, randn(2, 3, *kernel)]
        yield f"conv{dims}d", [x, randn(2, 2, *kernel), None, 2, 1, 1, 2]
        yield f"convTranspose{dims}d", [x, randn(4, 1, *kernel), None, 2, 1, 1, 2, 2]
        for pool in ("max", "avg"):
            for rest in ([2], [list(kernel)], [3, 2, 1], [3, 2, {"ceilMode": True}], [2, None, 2]):
                yield f"{pool}Pool{dims}d", [x, *rest]
        yield f"maxPool{dims}d", [x, 2, 1, 1, 2, True]
        yield f"avgPool{dims}d", [x, 3, 2, 1, True, False]
        for size in (1, 4, 9, [3, None] if dims == 2 else [3]):
            yield f"adaptiveAvgPool{dims}d", [x, size]


def _norms() -> Iterator[Call]:
    x = randn(3, 4, 2, 3)
    for shape in ([3], [2, 3], [4, 2, 3], [2]):
        yield from (("layerNorm", [x, shape, *rest]) for rest in ([], [randn(*shape), randn(*shape), 0.1]))
        yield from (("rmsNorm", [x, shape, *rest]) for rest in ([], [randn(*shape), 0.1]))
    for shape in ((5, 4), (2, 4, 3), (3, 4, 2, 3)):
        for groups in (1, 2, 3):
            yield from (("groupNorm", [randn(*shape), groups, *rest]) for rest in ([{"eps": 0.01}], [randn(4), randn(4), 0.1]))
        for training, affine in product((False, True), ([None, None], [randn(4), randn(4)])):
            yield "batchNorm", [randn(*shape), _fixed(randn(4)), _fixed(rand(4)), *affine, training]
            yield "batchNorm", [randn(*shape), None, None, *affine, training]
        yield "batchNorm", [randn(*shape), _fixed(randn(4)), _fixed(rand(4)), {"training": True, "momentum": 0.7, "eps": 0.1}]
    yield "batchNorm", [randn(1, 4), None, None, {"training": True}]
    yield "batchNorm", [randn(2, 4), _fixed(randn(3)), _fixed(rand(3))]


def _attention() -> Iterator[Call]:
    name, blind = "scaledDotProductAttention", torch.rand(3, 5) > 0.3
    blind[1] = False
    for lead in ((), (2, 4)):
        q, k, v = randn(*lead, 3, 4), randn(*lead, 5, 4), randn(*lead, 5, 2)
        for rest in ([], [blind], [randn(3, 5)], [None, 0, True], [{"scale": 0.3}], [{"dropoutP": 1}]):
            yield name, [q, k, v, *rest]
        # So rare a drop never happens, but it takes the path that has all the weights.
        for options in ({"attnMask": blind}, {"attnMask": randn(3, 5)}, {"isCausal": True, "scale": 0.3}):
            yield name, [q, k, v, {"dropoutP": 1e-12, **options}]
    for heads, mask in product((1, 2, 3), (None, randn(3, 5), randn(2, 1, 3, 5), randn(4, 3, 5))):
        yield name, [randn(2, 4, 3, 4), randn(2, heads, 5, 4), randn(2, heads, 5, 2), mask, {"enableGqa": True}]


def _resizing() -> Iterator[Call]:
    inputs = {"linear": randn(1, 2, 5), "bilinear": randn(1, 2, 5, 4), "trilinear": randn(1, 1, 2, 3, 2)}
    for mode, x in (*inputs.items(), ("bicubic", inputs["bilinear"])):
        sizes = [{"size": size} for size in (1, 3, [8, 4, 3][: x.dim() - 2])]
        factors = [{"scaleFactor": factor} for factor in (2, 0.6, 1.7)]
        for target in (*sizes, *factors, {"scaleFactor": 1.7, "recomputeScaleFactor": True}):
            for aligns in (None, True):
                yield "interpolate", [x, {**target, "mode": mode, "alignCorners": aligns}]
            yield "interpolate", [x, {**target, "mode": mode, "antialias": True}]
            if mode != "bicubic":
                yield from (("interpolate", [x, {**target, "mode": other}]) for other in ("nearest", "nearest-exact", "area"))
    image = inputs["bilinear"]
    # Where a factor leaves a length as it is, PyTorch's other modes have gradients that disagree with their values.
    yield "interpolate", [image, None, [1.1, 2], "bilinear"]
    yield "interpolate", [torch.arange(6, dtype=torch.uint8).reshape(1, 1, 2, 3), None, [2, 1.5]]
    for rest in ([], [2, 2], [[2, 2, 2]], [0], [2, None, "linear"], [2, None, "nearest", True]):
        yield "interpolate", [image, *rest]
    for mode in ("constant", "reflect", "replicate", "circular"):
        for widths in ([1, 2, 3, 0], [0, 0, 0, 0], [-1, 3, 2, -2], [4, 0, 0, 0], [5, 0, 0, 0], [1, 2, 3]):
            yield "pad", [image, widths, mode]
        yield "pad", [inputs["linear"], [2, 1], mode]
        yield "pad", [image, [1, 1, 1, 1], mode, 1.5]
    yield from [("pad", [randn(3), [1, 2]]), ("pad", [randn(3), [1, 2, 1, 1]]), ("pad", [randn(3), [-2, -2]])]
    yield "pad", [torch.tensor([[1, 2]]), [1, 0, 0, 1], {"value": -100}]


def _losses() -> Iterator[Call]:
    for reduction, shape in product(REDUCTIONS, ((), (3, 4))):
        x, t, p, q, r = 2 * randn(*shape), randn(*shape), rand(*shape), rand(*shape), {"reduction": reduction}
        yield from ((name, [x, t, r]) for name in ("mseLoss", "l1Loss", "smoothL1Loss", "huberLoss"))
        yield from (("smoothL1Loss", [x, t, {**r, "beta": beta}]) for beta in (0, 2.5, -1))
        yield from (("huberLoss", [x, t, reduction, delta]) for delta in (2.5, 0))
        for weight in (None, _fixed(rand(*shape[1:]))):
            yield "binaryCrossEntropy", [p, q, weight, r]
            for positive in (None, _fixed(4 * rand(*shape[1:]))):
                yield "binaryCrossEntropyWithLogits", [x, q, weight, {**r, "posWeight": positive}]
        for kind in (reduction, "batchmean"):
            yield from [("klDiv", [x, q, {"reduction": kind}]), ("klDiv", [x, t, {"reduction": kind, "logTarget": True}])]
    ends, labels = torch.tensor([0.0, 0, 1, 1]).double(), torch.tensor([0.0, 1, 0, 1]).double()
    yield "binaryCrossEntropy", [ends, _fixed(labels.clone()), {"reduction": "none"}]
    yield "binaryCrossEntropyWithLogits", [400 * ends - 200, labels, {"reduction": "none"}]
    yield from [("binaryCrossEntropy", [ends + 1, labels]), ("binaryCrossEntropy", [ends, labels[:1]])]
    yield from [("klDiv", [randn(4), _fixed(labels.clone())]), ("mseLoss", [randn(3, 4), randn(4)])]
    yield "binaryCrossEntropyWithLogits", [randn(4, 1), labels]


def _classification() -> Iterator[Call]:
    for reduction, shape, weight in product(REDUCTIONS, ((4,), (5, 4), (2, 4, 3, 2)), (None, _fixed(rand(4)))):
        x, r = randn(*shape), {"reduction": reduction}
        labels = torch.randint(4, shape[:1] + shape[2:] if len(shape) > 1 else ())
        for target, options in ((labels, {}), (labels, {"ignoreIndex": 1}), (labels.where(labels != 2, -100), {})):
            if target.dim() > 0 or target not in (1, -100):
                yield "nllLoss", [x, target, weight, {**r, **options}]
                yield from (("crossEntropy", [x, target, weight, {**r, **options, "labelSmoothing": e}]) for e in (0, 0.2))
        yield from (("crossEntropy", [x, rand(*shape), weight, {**r, "labelSmoothing": e}]) for e in (0, 0.2))
    for name, target in product(("nllLoss", "crossEntropy"), ([0, 4], [-1, 0], [0, 1, 2], [[0], [1]], [0.0, 1.0])):
        yield name, [randn(2, 4), torch.tensor(target)]
    yield "crossEntropy", [randn(2, 4), torch.tensor([-100, -100]), {"reduction": "sum"}]
    yield "crossEntropy", [torch.tensor([[0, -torch.inf, 1]]).double(), torch.tensor([2])]
    yield "crossEntropy", [randn(2, 4), torch.tensor([0, 1]), {"labelSmoothing": 1.5}]
    yield "crossEntropy", [randn(2, 4), torch.tensor([0, 1]), rand(3)]


def _half_dtype(fn: Any, args: list[Any]) -> str | None:
    try:
        return dtype_of(call(fn, mapped(args, lambda x: x.bfloat16() if x.is_floating_point() else x)))
    except RuntimeError:
        return None


def _outcome(fn: Any, args: list[Any]) -> Case:
    own = mapped(args, lambda x: x.clone().requires_grad_(x.is_floating_point() and not hasattr(x, "is_fixed")))
    result = call(fn, own)
    if result.requires_grad:
        loss(result).backward()
    after = [{"tensor": x, "gradient": x.grad} for x in tensors_in(own)]
    return {"result": encoded(result), "after": encoded(after), "halfDtype": _half_dtype(fn, args)}


def cases() -> Iterator[Case]:
    torch.manual_seed(0)
    for family in (_activations, _products, _windows, _norms, _attention, _resizing, _losses, _classification):
        for name, args in family():
            try:
                outcome = _outcome(member(F, name), args)
            except (AssertionError, IndexError, RuntimeError, ValueError):
                outcome = {"throws": True}
            yield {"name": name, "args": encoded(args), **outcome}
