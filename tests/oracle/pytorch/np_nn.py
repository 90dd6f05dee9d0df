"""Values and two derivatives of the layers in `np.nn`, on seeded shapes and options."""

import random
import re
from collections.abc import Callable, Iterator
from typing import Any

import torch
from gradients import Case, case_of
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

TRIES = 60


def _normal(*shape: int) -> Tensor:
    return torch.randn(shape, dtype=torch.float64)


def _numbers(count: int, least: int, most: int) -> list[int]:
    return [random.randint(least, most) for _ in range(count)]


def _snake(options: dict[str, Any]) -> dict[str, Any]:
    return {re.sub("[A-Z]", lambda match: "_" + match[0].lower(), key): value for key, value in options.items()}


def _if_valid(name: str, fn: Callable[..., Tensor], args: list[Tensor], options: dict[str, Any]) -> Iterator[Case]:
    """Leaves out the draws whose windows do not fit."""
    try:
        is_valid = fn(*args).numel() > 0 and bool(fn(*args).isfinite().all())
    except RuntimeError:
        return
    if is_valid:
        yield case_of(f"nn.{name}", fn, args, options)


def _convolution(dimensions: int, is_transposed: bool) -> Iterator[Case]:
    groups, channels, filters = random.choice([1, 1, 2, 3]), *_numbers(2, 1, 3)
    options: dict[str, Any] = {
        "stride": _numbers(dimensions, 1, 3),
        "padding": _numbers(dimensions, 0, 3),
        "dilation": _numbers(dimensions, 1, 3),
        "groups": groups,
    }
    if is_transposed:
        options["outputPadding"] = [random.randrange(stride) for stride in options["stride"]]
    elif random.random() < 0.3:
        options.update(stride=1, padding=random.choice(["same", "valid"]))
    x = _normal(*random.choice([[], [1], [2]]), groups * channels, *_numbers(dimensions, 1, 8))
    first, second = (channels, filters) if is_transposed else (filters, channels)
    args = [x, _normal(groups * first, second, *_numbers(dimensions, 1, 4)), _normal(groups * filters)]
    name = f"conv{'Transpose' * is_transposed}{dimensions}d"
    fn = getattr(functional, next(iter(_snake({name: 0}))))
    yield from _if_valid(name, lambda *given: fn(*given, **_snake(options)), args[: random.randint(2, 3)], options)


def _pools() -> Iterator[Case]:
    x, size = _normal(*random.choice([[], [2]]), 2, *_numbers(2, 1, 9)), _numbers(2, 1, 4)
    shared = {
        "stride": random.choice([None, _numbers(2, 1, 3)]),
        "padding": [random.randint(0, each // 2) for each in size],
        "ceilMode": random.random() < 0.5,
    }
    # Rounding makes ties, where the first of the largest takes the gradient.
    for name, fn, own, given in (
        ("maxPool2d", functional.max_pool2d, {"dilation": _numbers(2, 1, 2)}, x.round()),
        ("avgPool2d", functional.avg_pool2d, {"countIncludePad": random.random() < 0.5}, x),
    ):
        options = {**shared, **own}
        yield from _if_valid(name, lambda x: fn(x, size, **_snake(options)), [given], {"size": size, **options})
    yield case_of("nn.adaptiveAvgPool2d", lambda x: functional.adaptive_avg_pool2d(x, size), [x], {"size": size})


def _norms() -> Iterator[Case]:
    length, options = random.randint(3, 9), random.choice([{}, {"eps": 0.1}])
    args = [_normal(*_numbers(random.randint(0, 2), 1, 3), length), _normal(length), _normal(length)]
    for name, fn, most in (("layerNorm", functional.layer_norm, 3), ("rmsNorm", functional.rms_norm, 2)):
        call = lambda x, *rest: fn(x, [length], *rest, **options)
        yield case_of(f"nn.{name}", call, args[: random.randint(1, most)], options)


def _attention() -> Iterator[Case]:
    queries, keys, width, depth = _numbers(4, 1, 5)
    leading, shared = random.choice([([], []), ([2], [2]), ([2, 3], [2, 3]), ([2, 3], [2, 1])])
    args = [_normal(*leading, queries, width), _normal(*shared, keys, width), _normal(*shared, keys, depth)]
    options: dict[str, Any] = random.choice([{}, {"scale": 0.7}])
    mask = None
    match random.randrange(4):
        case 0:
            options["isCausal"] = True
        case 1:
            args.append(_normal(*random.choice([[1], [queries], [*shared, queries]]), keys))
        case 2:
            mask = torch.rand(queries, keys) < 0.6
    fixed = _snake(options)

    def call(q: Tensor, k: Tensor, v: Tensor, added: Tensor | None = mask) -> Tensor:
        return functional.scaled_dot_product_attention(q, k, v, added, **fixed)

    with sdpa_kernel(SDPBackend.MATH):
        yield case_of("nn.scaledDotProductAttention", call, args, options if mask is None else {**options, "mask": mask.tolist()})


def cases() -> Iterator[Case]:
    random.seed(16)
    torch.manual_seed(16)
    for _ in range(TRIES):
        for dimensions in (1, 2):
            for is_transposed in (False, True):
                yield from _convolution(dimensions, is_transposed)
        yield from _pools()
        yield from _norms()
        yield from _attention()
