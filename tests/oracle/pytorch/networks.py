"""What the cases of `torch.nn` and `torch.optim` share. tests/js/support/oracle/networks.js has the same loss."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

Case = dict[str, Any]
Call = tuple[str, list[Any]]


def randn(*shape: int) -> Tensor:
    """Numbers that every float dtype holds exactly, and of which few are equal."""
    return torch.randn(shape).bfloat16().double()


def rand(*shape: int) -> Tensor:
    return (0.05 + 0.9 * torch.rand(shape)).bfloat16().double()


def _snake(name: str) -> str:
    return "T_max" if name == "tMax" else re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)


def call(fn: Any, args: Sequence[Any]) -> Any:
    """Calls as JavaScript does, with the options in a last dict and in camelCase."""
    *positional, named = args if args and isinstance(args[-1], dict) else (*args, {})
    return fn(*positional, **{_snake(key): value for key, value in named.items()})


def member(namespace: Any, name: str) -> Any:
    return getattr(namespace, name if name[0].isupper() else _snake(name))


def mapped(value: Any, change: Any) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: mapped(item, change) for key, item in value.items()}
    return [mapped(item, change) for item in value] if isinstance(value, (list, tuple)) else value


def tensors_in(value: Any) -> Iterator[Tensor]:
    found: list[Tensor] = []
    mapped(value, found.append)
    return iter(found)


def dtype_of(x: Tensor) -> str:
    return str(x.dtype).removeprefix("torch.")


def encoded(value: Any) -> Any:
    return mapped(value, lambda x: {"dtype": dtype_of(x), "shape": list(x.shape), "values": x.double().ravel().tolist()})


def loss(results: Any) -> Tensor:
    """Gives each element of each result a weight of its own."""
    weighted = lambda y, k: (y * (torch.arange(y.numel(), dtype=y.dtype) + k).cos().reshape(y.shape)).sum()
    return sum(weighted(y, k) for k, y in enumerate(tensors_in(results)))
