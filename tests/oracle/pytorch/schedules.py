"""The learning rates of two groups under each schedule, alone and chained."""

from collections.abc import Iterator
from typing import Any

import torch
from networks import Case, call
from torch.optim import SGD, lr_scheduler

EPOCHS = 14
WARM_UP, COSINE = ["LinearLR", 0.1, {"totalIters": 3}], ["CosineAnnealingLR", 5]
CHAINS = [
    [["StepLR", 3]],
    [["StepLR", 1, {"gamma": 0.5}]],
    [["MultiStepLR", [0, 2, 2, 7], 0.5]],
    [["ExponentialLR", 0.9]],
    [["LinearLR"]],
    [["LinearLR", 1, 0, 6]],
    [["LinearLR", 0.1, 0, 3]],
    [COSINE],
    [["CosineAnnealingLR", 4, {"etaMin": 0.01}]],
    [["LambdaLR", "harmonic"]],
    [["SequentialLR", [WARM_UP, COSINE], [3]]],
    [["SequentialLR", [WARM_UP, ["StepLR", 2], ["LambdaLR", "harmonic"]], [2, 8]]],
    [COSINE, ["ExponentialLR", 0.9]],
    [WARM_UP, ["StepLR", 2]],
]


def _built(optimizer: SGD, name: str, *args: Any) -> lr_scheduler.LRScheduler:
    if name == "LambdaLR":
        args = (lambda epoch: 1 / (epoch + 2),)
    if name == "SequentialLR":
        args = ([_built(optimizer, *inner) for inner in args[0]], args[1])
    return call(getattr(lr_scheduler, name), [optimizer, *args])


def cases() -> Iterator[Case]:
    for chain in CHAINS:
        optimizer = SGD([{"params": [torch.zeros(1)]}, {"params": [torch.zeros(1)], "lr": 0.5}], 0.1)
        schedulers = [_built(optimizer, *each) for each in chain]
        rates = []
        for _ in range(EPOCHS):
            rates.append([group["lr"] for group in optimizer.param_groups])
            for scheduler in schedulers:
                scheduler.step()
        yield {"name": " with ".join(each[0] for each in chain), "args": chain, "rates": rates}
