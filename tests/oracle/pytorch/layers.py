"""Modules of `torch.nn`: the state dict, then two passes in training mode and one in evaluation mode, with gradients."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from networks import Case, call, encoded, loss, mapped, rand, randn, tensors_in
from torch import nn

Use = tuple[str, list[Any], list[Any]]


def _layer(name: str, *args: Any) -> dict[str, Any]:
    """A module among the arguments of another."""
    return {"layer": name, "args": list(args)}


def _built(name: str, args: list[Any]) -> nn.Module:
    inner = lambda arg: _built(arg["layer"], arg["args"]) if isinstance(arg, dict) and "layer" in arg else arg
    return call(getattr(nn, name), [inner(arg) for arg in args])


def _simple() -> Iterator[Use]:
    x, image, signal = 2 * randn(3, 4), randn(2, 4, 5, 6), randn(2, 4, 7)
    names = "ReLU ReLU6 SELU SiLU Mish Hardsigmoid Hardswish Sigmoid LogSigmoid Tanh Softsign LeakyReLU ELU GELU Softplus"
    yield from ((name, [], [x]) for name in f"{names} Hardtanh GLU Softmax LogSoftmax PReLU Identity".split())
    given = {"LeakyReLU": [0.2], "ELU": [2], "GELU": ["tanh"], "Softplus": [2, 1], "Hardtanh": [0, 2], "PReLU": [4, 0.1]}
    given |= {"Softmax": [0], "LogSoftmax": [{"dim": 0}], "Dropout": [0], "Dropout1d": [1], "Identity": [7]}
    yield from ((name, args, [x]) for name, args in given.items())
    yield from (("Linear", args, [x]) for args in ([4, 2], [4, 2, False], [4, 2, {"bias": False}]))
    yield from (("Embedding", [5, 3, *rest], [torch.tensor([[0, 4], [2, 4]])]) for rest in ([], [{"paddingIdx": -1}]))
    for name, args in [
        *(("Flatten", args) for args in ([], [0, 1], [{"startDim": 2}])),
        ("GLU", [1]),
        ("Dropout2d", [1]),
        ("Unflatten", [1, [2, -1]]),
        ("Upsample", [{"scaleFactor": 2}]),
        ("Upsample", [[3, 8], None, "bilinear", True]),
        *((f"{kind}Pad2d", [width]) for kind, width in product(("Zero", "Reflection", "Replication"), (1, [0, 1, 2, 3]))),
        *(("LayerNorm", args) for args in ([6], [[5, 6], 0.1], [6, {"bias": False}], [6, {"elementwiseAffine": False}])),
        *(("RMSNorm", args) for args in ([6], [[5, 6], 0.1], [6, {"elementwiseAffine": False}])),
        *(("GroupNorm", args) for args in ([2, 4], [4, 4, 0.1, False])),
    ]:
        yield name, args, [image]
    for dims, y in ((1, signal), (2, image)):
        for rest in ([], [0.1, 0.5], [{"momentum": None}], [{"affine": False}], [{"trackRunningStats": False}]):
            yield f"BatchNorm{dims}d", [4, *rest], [y]
        for rest in ([], [2, 1, 1, 2, False], [{"padding": "same", "dilation": 3}]):
            yield f"Conv{dims}d", [4, 2, 2, *rest], [y]
        for mode, padding in product(("reflect", "replicate", "circular"), ([1, 2][:dims], "same")):
            yield f"Conv{dims}d", [4, 2, [2, 3][:dims], {"padding": padding, "paddingMode": mode}], [y]
        for rest in ([], [2, 1, 1, 2, False, 2]):
            yield f"ConvTranspose{dims}d", [4, 2, 3, *rest], [y]
        for pool, args in product(("Max", "Avg"), ([2], [3, 2, 1, {"ceilMode": True}])):
            yield f"{pool}Pool{dims}d", args, [y]
        yield f"MaxPool{dims}d", [2, 1, 0, 2], [y]
        yield f"AvgPool{dims}d", [3, 1, 1, False, False], [y]
        yield f"AdaptiveAvgPool{dims}d", [3], [y]
    yield "BatchNorm1d", [4], [x]
    block = _layer("Sequential", _layer("Conv2d", 4, 3, 3), _layer("BatchNorm2d", 3), _layer("ReLU"))
    yield "Sequential", [block, _layer("MaxPool2d", 2), _layer("Flatten"), _layer("Linear", 6, 2)], [image]


def _losses() -> Iterator[Use]:
    x, labels = randn(3, 4), torch.tensor([0, 3, 1])
    for name in ("CrossEntropyLoss", "NLLLoss"):
        yield from ((name, args, [x, labels]) for args in ([], [rand(4), {"ignoreIndex": 3, "reduction": "sum"}]))
    yield "CrossEntropyLoss", [{"labelSmoothing": 0.1}], [x, labels]
    own = {"SmoothL1Loss": {"beta": 0.5}, "HuberLoss": {"delta": 0.5}, "KLDivLoss": {"logTarget": True}}
    own |= {"BCELoss": {"weight": rand(4)}, "BCEWithLogitsLoss": {"weight": rand(4), "posWeight": rand(4)}}
    for name in ("MSELoss", "L1Loss", *own):
        for args in ([], [{"reduction": "none", **own.get(name, {})}]):
            yield name, args, [rand(3, 4), rand(3, 4)]


def _hidden(*shape: int) -> torch.Tensor:
    """A mask that leaves the first key visible."""
    mask = torch.rand(shape) > 0.6
    mask[..., 0] = False
    return mask


def _attention() -> Iterator[Use]:
    causal = torch.ones(3, 3, dtype=torch.bool).triu(1)
    for options in ({}, {"bias": False}, {"addBiasKv": True, "addZeroAttn": True}, {"kdim": 3, "vdim": 5}, {"batchFirst": True}):
        shaped = lambda length, width: randn(*((2, length) if "batchFirst" in options else (length, 2)), width)
        inputs = [shaped(3, 4), shaped(5, options.get("kdim", 4)), shaped(5, options.get("vdim", 4))]
        masks = [{}, {"keyPaddingMask": _hidden(2, 5)}, {"attnMask": _hidden(4, 3, 5), "keyPaddingMask": _hidden(2, 5)}]
        masks += [{"attnMask": randn(3, 5), "keyPaddingMask": _hidden(2, 5), "averageAttnWeights": False}]
        for mask, needs in product(masks, (True, False)):
            yield "MultiheadAttention", [4, 2, options], [*inputs, {**mask, "needWeights": needs}]
    yield "MultiheadAttention", [4, 2], [randn(3, 4), randn(5, 4), randn(5, 4), _hidden(5), True, _hidden(2, 3, 5)]
    for options in ({}, {"normFirst": True, "activation": "gelu", "batchFirst": True}, {"bias": False, "layerNormEps": 0.1}):
        x = randn(*((2, 3, 4) if "batchFirst" in options else (3, 2, 4)))
        for rest in ([], [causal, {"isCausal": True}], [_hidden(3, 3), _hidden(2, 3)]):
            yield "TransformerEncoderLayer", [4, 2, 6, 0, options], [x, *rest]
    yield "TransformerEncoderLayer", [4, 1, 6, 0], [randn(3, 4)]
    for norm in ([], [_layer("LayerNorm", 4)]):
        layer = _layer("TransformerEncoderLayer", 4, 2, 6, 0)
        yield "TransformerEncoder", [layer, 2, *norm], [randn(3, 2, 4), causal, {"srcKeyPaddingMask": _hidden(2, 3)}]


def _recurrent() -> Iterator[Use]:
    settings = [{}, {"bias": False, "batchFirst": True}, {"numLayers": 2, "bidirectional": True}, {"numLayers": 2, "dropout": 1}]
    projected = {"numLayers": 2, "bidirectional": True, "projSize": 2}
    for name, options in (*product(("LSTM", "GRU"), settings), ("LSTM", projected)):
        count = options.get("numLayers", 1) * (2 if "bidirectional" in options else 1)
        for batch in ((), (2,)):
            x = randn(*((*batch, 4) if "batchFirst" in options else (4, *batch)), 2)
            h, c = randn(count, *batch, options.get("projSize", 3)), randn(count, *batch, 3)
            yield from ((name, [2, 3, options], inputs) for inputs in ([x], [x, [h, c] if name == "LSTM" else h]))


def _pass(module: nn.Module, inputs: list[Any]) -> Case:
    module.zero_grad()
    own = mapped(inputs, lambda x: x.clone().requires_grad_(x.is_floating_point()))
    results = call(module, own)
    loss(results).backward()
    gradients = [x.grad for x in (*tensors_in(own), *module.parameters())]
    return encoded({"results": results, "gradients": gradients, "buffers": dict(module.named_buffers())})


def cases() -> Iterator[Case]:
    torch.manual_seed(0)
    for family in (_simple, _losses, _attention, _recurrent):
        for name, args, inputs in family():
            module = _built(name, mapped(args, torch.Tensor.float))
            dtypes = {key: str(x.dtype).removeprefix("torch.") for key, x in module.state_dict().items()}
            module.double()
            with torch.no_grad():
                for parameter in module.parameters():
                    parameter.copy_(randn(*parameter.shape) / 2)
            yield {
                "name": name,
                "args": encoded(args),
                "inputs": encoded(inputs),
                "dtypes": dtypes,
                "parameters": [key for key, _ in module.named_parameters()],
                "state": encoded(dict(module.state_dict())),
                "passes": [_pass(module.train(training), inputs) for training in (True, True, False)],
            }
