"""Makes a case of a call: its results, which of them share memory, its gradients, and what its in-place twin does."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from tensors import sample

FLOATS = ("float16", "bfloat16", "float32", "float64")
DTYPES = ("bool", "uint8", "int32", "int64", *FLOATS)
NAN, INF = math.nan, math.inf

# A name as numlane spells it, and then the arguments. A dict at the end holds the named ones.
Call = tuple[Any, ...]


class Refused(tuple):
    """A call that both libraries must refuse. Any other that PyTorch refuses is left out, as numlane may allow more."""


def refused(*call: Any) -> Refused:
    return Refused(call)


def floats(*shape: int, start: int = 0) -> torch.Tensor:
    """Different numbers between -2 and 2."""
    steps = torch.arange(start + 1, start + 1 + math.prod(shape), dtype=torch.float64)
    return (2 * torch.sin(steps * steps)).float().reshape(shape)


def ties(*shape: int, dtype: str = "float32", start: int = 0) -> torch.Tensor:
    """Small whole numbers that repeat."""
    return sample(dtype, shape, start)


def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)


def _mapped(value: Any, change: Callable[[torch.Tensor], Any]) -> Any:
    if isinstance(value, torch.Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, torch.dtype):
        return _name_of(value) if change is encoded else value
    return [_mapped(item, change) for item in value] if isinstance(value, (list, tuple)) else value


def _name_of(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def encoded(tensor: torch.Tensor) -> dict[str, Any]:
    values = tensor.detach().double().flatten().tolist()
    return {"dtype": _name_of(tensor.dtype), "shape": list(tensor.shape), "values": values}


def _is_function(name: str) -> bool:
    return callable(getattr(torch, _snake(name), None)) and not name.endswith("_")


def _run(name: str, args: list[Any]) -> Any:
    *positional, named = args if isinstance(args[-1], dict) else (*args, {})
    named = {_snake(key): value for key, value in named.items()}
    if name == "set":
        positional[0][tuple(positional[1:-1])] = positional[-1]
        return positional[0]
    return getattr(torch if _is_function(name) else torch.Tensor, _snake(name))(*positional, **named)


def _listed(result: Any) -> list[Any]:
    return list(result) if isinstance(result, (list, tuple)) else [result]


def _gradients(name: str, args: list[Any]) -> list[Any] | None:
    """By each float32 tensor, of the sum of the results' elements, each times its position counted from 1."""
    leaves = []

    def as_leaf(tensor: torch.Tensor) -> torch.Tensor:
        if tensor.dtype != torch.float32:
            return tensor
        leaves.append(tensor.clone().requires_grad_())
        return leaves[-1]

    try:
        results = [each for each in _listed(_run(name, _mapped(args, as_leaf))) if getattr(each, "requires_grad", False)]
        if not results:
            return None
        loss = sum((each.flatten() * torch.arange(1, each.numel() + 1)).sum() for each in results)
        return _mapped(torch.autograd.grad(loss, leaves, materialize_grads=True), encoded)
    except RuntimeError:
        # PyTorch has no derivative for this.
        return None


def _twin(name: str, args: list[Any]) -> Any:
    """The receiver afterwards, or "throws" if it cannot hold the result."""
    if not isinstance(args[0], torch.Tensor) or not hasattr(torch.Tensor, _snake(name) + "_"):
        return None
    try:
        return encoded(_run(name + "_", _mapped(args, torch.clone)))
    except (RuntimeError, TypeError) as error:
        return "throws" if re.search("can't be cast|match the broadcast", str(error)) else None


def _outcome(name: str, args: list[Any], with_gradients: bool) -> dict[str, Any]:
    given = _mapped(args, torch.clone)
    result = _run(name, given)
    first, source = _listed(result)[:1], given[0]
    is_comparable = first and all(isinstance(each, torch.Tensor) and each.numel() > 0 for each in (first[0], source))
    return {
        "result": _mapped(result, encoded),
        "shares": first[0].untyped_storage().data_ptr() == source.untyped_storage().data_ptr() if is_comparable else None,
        "gradients": _gradients(name, args) if with_gradients else None,
        "twin": _twin(name, args),
    }


def cases_of(calls: Iterable[Call], with_gradients: bool = True) -> Iterator[dict[str, Any]]:
    names, answered = set(), set()
    for call in calls:
        name, *args = call
        names.add(name)
        case = {
            "name": name,
            "args": _mapped(args, encoded),
            "isFunction": _is_function(name),
            "isMethod": isinstance(args[0], torch.Tensor) and (name == "set" or hasattr(torch.Tensor, _snake(name))),
        }
        try:
            outcome = _outcome(name, args, with_gradients)
        except (IndexError, RuntimeError, TypeError, ValueError):
            if isinstance(call, Refused):
                yield {**case, "throws": True}
            continue
        assert not isinstance(call, Refused), f"PyTorch allows {call}"
        answered.add(name)
        yield {**case, **outcome}
    assert names == answered, f"PyTorch refused every call of {names - answered}"
