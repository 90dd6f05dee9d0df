"""The distribution of each tensor in a new layer, and of those that `torch.nn.init` fills."""

from collections.abc import Iterator

import torch
from networks import Case, call, member
from torch import nn

DRAWS = 20
LAYERS = [
    ("Linear", [200, 300]),
    ("Embedding", [300, 100]),
    ("Conv1d", [40, 300, 5]),
    ("Conv2d", [40, 300, 3, {"groups": 4}]),
    ("ConvTranspose2d", [40, 300, 3, {"groups": 2}]),
    ("BatchNorm2d", [600]),
    ("LayerNorm", [600]),
    ("RMSNorm", [4]),
    ("GroupNorm", [2, 4]),
    ("PReLU", [3]),
    ("MultiheadAttention", [256, 4]),
    ("MultiheadAttention", [256, 4, {"kdim": 30, "vdim": 70, "addBiasKv": True}]),
    ("TransformerEncoderLayer", [256, 4, 300]),
    ("LSTM", [30, 100, {"projSize": 40}]),
    ("GRU", [30, 100, {"bidirectional": True}]),
]
FILLS = [
    *((name, []) for name in "zeros_ ones_ uniform_ normal_ truncNormal_ xavierUniform_ xavierNormal_".split()),
    *((name, []) for name in ("kaimingUniform_", "kaimingNormal_")),
    ("constant_", [0.25]),
    ("uniform_", [-3, 5]),
    ("normal_", [2, 0.02]),
    ("truncNormal_", [1, 2, 0, 6]),
    ("truncNormal_", [{"std": 0.02}]),
    ("xavierUniform_", [3]),
    ("kaimingUniform_", [5**0.5]),
    *(("kaimingNormal_", [{"mode": "fan_out", "nonlinearity": name}]) for name in ("relu", "tanh", "selu", "linear")),
]
SHAPE = (60, 40, 3, 3)


def _summary(draws: list[torch.Tensor]) -> Case:
    x = torch.stack(draws).double().ravel()
    # The kurtosis is 1.8 for uniform numbers, and 3 for normal ones.
    kurtosis = ((x - x.mean()) ** 4).mean() / x.var() ** 2
    return {"mean": x.mean().item(), "std": x.std().item(), "min": x.min().item(), "max": x.max().item(), "kurtosis": kurtosis.item()}


def cases() -> Iterator[Case]:
    torch.manual_seed(0)
    for name, args in LAYERS:
        states = [call(getattr(nn, name), args).state_dict() for _ in range(DRAWS)]
        yield {"name": name, "args": args, "expected": {key: _summary([state[key] for state in states]) for key in states[0]}}
    for name, args in FILLS:
        draws = [call(member(nn.init, name), [torch.empty(SHAPE), *args]) for _ in range(DRAWS)]
        yield {"name": name, "args": args, "shape": SHAPE, "expected": {"tensor": _summary(draws)}}
