"""Seeded random index expressions for `get`, `set` and `at`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cases import EQUAL, EXACT, Case, as_type, outcome
from dtypes import REAL_TYPES, TYPES, Array, type_of, typed
from inputs import LARGE, MEDIUM, Shape, eighths, sample, seeded

Index = tuple[Any, ...]
Rng = np.random.Generator

UPDATES: dict[str, Callable[[Array, Index, Array], None]] = {
    "NdArray.set": np.ndarray.__setitem__,
    "NdArray.at.set": np.ndarray.__setitem__,
    "NdArray.at.add": np.add.at,
    "NdArray.at.min": np.minimum.at,
    "NdArray.at.max": np.maximum.at,
}
s = np.s_
KNOWN_TRAPS: tuple[Index, ...] = (
    s[0, :, [0, 1]],
    s[:, 0, [0, 1]],
    s[[0, 1], :, [1, 2]],
    s[[0], None, [1]],
    s[:, [0], ..., [1]],
    s[[[0], [1]], [0, 2]],
    s[[0, 1], [0, 1, 2]],
    s[..., 1, ...],
    s[0, 0, 0, 0],
    s[..., ::0],
    s[1, 2, 3, ...],
    s[9:-9:-1, -9:9, 5:1],
    (True,),
    (False, 0),
    ([True, False],),
    (),
)


def _pick(rng: Rng, choices: Any) -> Any:
    return choices[rng.integers(len(choices))]


def _integers(rng: Rng, length: int, shape: Shape) -> Array:
    # Now and then one is out of bounds.
    slack = int(rng.random() < 0.03 or length == 0)
    return rng.integers(-length - slack, length + slack, shape)


def _slice(rng: Rng, length: int) -> slice:
    start, stop = (None if rng.random() < 0.6 else int(rng.integers(-length - 2, length + 3)) for _ in range(2))
    return slice(start, stop, _pick(rng, (None, None, 1, 2, 3, -1, -2)))


def _random_index(rng: Rng, shape: Shape) -> Index:
    # Index arrays take their shapes from one, so that most of them broadcast together.
    common = tuple(int(n) for n in rng.integers(1, 4, rng.integers(1, 3)))
    items: list[Any] = []
    axis, has_ellipsis = 0, False
    while axis < len(shape) and rng.random() < 0.9:
        kind = _pick(rng, ("slice",) * 4 + ("integer", "array", "array", "mask", "newaxis", "ellipsis"))
        used = 1
        if kind == "slice":
            items.append(_slice(rng, shape[axis]))
        elif kind == "integer":
            items.append(int(_integers(rng, shape[axis], ())))
        elif kind == "array":
            own = tuple(1 if rng.random() < 0.2 else n for n in common[rng.integers(len(common)) :])
            items.append(_integers(rng, shape[axis], own).astype(_pick(rng, ("int32", "int32", "int64", "int16"))))
        elif kind == "mask":
            used = int(rng.integers(1, len(shape) - axis + 1))
            items.append(rng.random(shape[axis : axis + used]) < 0.5)
        elif kind == "newaxis" or has_ellipsis:
            used = 0
            items.append(None)
        else:
            used, has_ellipsis = int(rng.integers(len(shape) - axis + 1)), True
            items.append(...)
        axis += used
    if has_ellipsis:
        items += [slice(None)] * (len(shape) - axis)
    return tuple(items)


def _python_syntax(item: Any) -> str:
    if not isinstance(item, slice):
        return "..." if item is ... else str(item)
    parts = (item.start, item.stop) if item.step is None else (item.start, item.stop, item.step)
    return ":".join("" if part is None else str(part) for part in parts)


def _spelled(rng: Rng, index: Index) -> list[Any]:
    """The index in one of the ways JavaScript can write it: strings, slice objects, lists and arrays."""
    items: list[Any] = []
    for item in index:
        if isinstance(item, np.ndarray):
            items.append(item.tolist() if 0 < item.size < 20 and rng.random() < 0.4 else item)
        elif isinstance(item, (list, bool)) or (item is not ... and rng.random() < 0.5):
            items.append(item)
        elif items and isinstance(items[-1], str) and rng.random() < 0.7:
            items[-1] += _pick(rng, (", ", ",")) + _python_syntax(item)
        else:
            items.append(_python_syntax(item))
    return items


def _updated(update: Callable[[Array, Index, Array], None], array: Array, index: Index, value: Array) -> Array:
    result = np.array(array)
    update(result, index, np.asarray(value))
    return result


def _cases_for(rng: Rng, array: Array, index: Index, updates: list[str]) -> Iterator[Case]:
    name, selected = type_of(array), outcome(array.__getitem__, index)
    yield Case("NdArray.get", [array, *_spelled(rng, index)], as_type(selected, name))
    shape = np.shape(selected)
    for method in updates:
        value_shape = _pick(rng, (shape, shape, shape[1:], (), tuple(n if rng.random() < 0.5 else 1 for n in shape)))
        value = sample(name, value_shape, eighths, salt=1)
        expected = as_type(outcome(_updated, UPDATES[method], array, index, value), name)
        yield Case(
            method, [array, *_spelled(rng, index), value], expected, tolerance=EQUAL if "at" in method else EXACT
        )


def cases() -> Iterator[Case]:
    rng = seeded("indexing")
    for index in KNOWN_TRAPS:
        yield from _cases_for(rng, typed(np.arange(60).reshape(3, 4, 5), "int32"), index, list(UPDATES))
    for _ in range(1500):
        name = _pick(rng, TYPES)
        shape = tuple(_pick(rng, (0, *[1, 2, 3, 4, 5] * 5)) for _ in range(_pick(rng, (0, 1, 1, 2, 2, 3, 3, 3, 4))))
        # A 16-bit total depends on when it is rounded, and complex numbers have no useful order.
        updates = list(UPDATES) if name in REAL_TYPES and "float16" not in name else list(UPDATES)[:2]
        yield from _cases_for(rng, sample(name, shape, eighths), _random_index(rng, shape), [_pick(rng, updates)])
    for _ in range(150):
        name, shape = _pick(
            rng, (("uint8", MEDIUM), ("float32", (11, 13, 9)), ("float64", (701,)), ("int16", (701, 3)))
        )
        yield from _cases_for(rng, sample(name, shape), _random_index(rng, shape), [_pick(rng, list(UPDATES))])
    rows = rng.integers(-LARGE[0], LARGE[0], 300).astype("int32")
    for index in ((sample("bool", LARGE),), (rows,), s[::-2, rows]):
        yield from _cases_for(rng, sample("uint8", LARGE), index, ["NdArray.set", "NdArray.at.add"])
