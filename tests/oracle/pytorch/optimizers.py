"""A few steps of each optimizer, with and without clipping, and its state dict midway."""

from collections.abc import Iterator
from typing import Any

import torch
from networks import Case, call, encoded, loss, member, randn
from torch import nn, optim

STEPS = 6
ADAM = [[], [0.1, [0.5, 0.7], 0.01, 0.3], [{"lr": 0.3, "betas": [0.2, 0.1], "amsgrad": True}], [{"maximize": True}]]
SETTINGS = {
    "SGD": [
        [],
        [0.05, 0.9],
        [0.05, 0.9, 0.3, 0.1],
        [{"lr": 0.05, "momentum": 0.5, "nesterov": True, "weightDecay": 0.1, "maximize": True}],
    ],
    "Adam": ADAM,
    "AdamW": ADAM,
    "RMSprop": [[], [0.05, 0.5, 0.01, 0.1], [{"momentum": 0.9, "centered": True}], [{"maximize": True}]],
}
CLIPS = [
    *(["clipGradNorm_", *args] for args in ([0.5], [100], [0.5, 1], [0.5, 3], [0.5, float("inf")], [0.01, float("-inf")])),
    ["clipGradValue_", 0.3],
]


def _case(name: str, args: list[Any], clip: list[Any] | None = None) -> Case:
    start = [randn(2, 3), randn(3), randn(), randn(2)]
    a, b, c, late = parameters = [x.clone().requires_grad_() for x in start]
    optimizer = call(getattr(optim, name), [[{"params": [a, b]}, {"params": [c, late], "lr": 0.02}], *args])
    steps = []
    for step in range(STEPS):
        optimizer.zero_grad()
        # The last parameter has a gradient only in some steps.
        loss([(a * b).sin() * c, *([late.square()] if step % 3 > 0 else [])]).backward()
        norm = clip and member(nn.utils, clip[0])(parameters, *clip[1:])
        optimizer.step()
        steps.append(encoded({"parameters": parameters, "norm": norm, "stateDict": optimizer.state_dict()}))
    return {"name": clip[0] if clip else name, "optimizer": name, "args": args, "clip": clip, "start": encoded(start), "steps": steps}


def cases() -> Iterator[Case]:
    torch.manual_seed(0)
    for name, settings in SETTINGS.items():
        yield from (_case(name, args) for args in settings)
    yield from (_case("SGD", [0.1], clip) for clip in CLIPS)
