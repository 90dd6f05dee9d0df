"""`reduce`, `accumulate`, `reduceat`, `outer` and `at`. Each case names its ufunc in its first argument."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import RANGE_ERROR, TYPE_ERROR, Case, Tolerance, as_type, in_numpy, outcome, within
from dtypes import Array, floating, is_inexact, summed, typed
from inputs import normal, seeded

INTEGRAL = ("bitwiseAnd", "bitwiseOr", "bitwiseXor", "gcd", "lcm")
LOGICAL = ("logicalAnd", "logicalOr", "logicalXor")
FLOATING = ("divide", "hypot", "logaddexp", "floatPower")
EXTREMES = ("maximum", "minimum", "fmax", "fmin")
GENERAL = ("add", "subtract", "multiply", *EXTREMES)
KINDS = [
    *product(INTEGRAL, ("uint8", "int64")),
    *product(LOGICAL, ("bool", "int32")),
    *product(FLOATING, ("float64",)),
    *product(GENERAL, ("uint8", "int32", "float32", "float64")),
    *product(("add", "subtract"), ("complex128", "float16")),
]
CLOSE = Tolerance(ulp=64, floor=16, signed_zero=False)


def operand(ufunc: str, name: str, shape: tuple[int, ...], salt: int = 0) -> Array:
    """Values whose products and powers stay in range, with NaN for the ufuncs that have a rule for it."""
    rng = seeded(ufunc, name, shape, salt)
    if ufunc == "lcm":
        return typed(rng.choice([1, 2, 3, 4, 6], shape), name)
    if not is_inexact(name):
        return normal(name, shape, salt)
    if ufunc in ("add", "subtract"):
        return typed(rng.integers(-2, 3, shape), name)
    values = rng.uniform(0.99, 1.01, shape)
    return typed(np.where((rng.random(shape) < 0.02) & (ufunc in EXTREMES), np.nan, values), name)


def result_of(ufunc: str, name: str) -> str:
    if ufunc in LOGICAL:
        return "bool"
    return summed(name) if ufunc in ("add", "multiply") else floating(name) if ufunc in FLOATING else name


def case(method: str, ufunc: str, *args: Any, result: str | None = None, **options: Any) -> Case:
    values = outcome(getattr(in_numpy(ufunc), method), *args, **options)
    name = result or options.get("dtype") or result_of(ufunc, args[0].dtype.name)
    return Case(f"ufunc.{method}", [ufunc, *args], as_type(values, name), options, CLOSE)


def folds(ufunc: str, name: str) -> Iterator[Case]:
    cube, line = operand(ufunc, name, (3, 4, 5)), operand(ufunc, name, (701,))
    for array, axis in ((cube, 0), (cube, -1), (line, 0), (line[:1], 0)):
        yield case("reduce", ufunc, array, axis=axis)
        yield case("accumulate", ufunc, array, axis=axis)
    yield case("reduceat", ufunc, line, np.array([0, 1, 3, 6, 2, 2, 11, 40, 700, 9], "int32"))
    yield case("reduceat", ufunc, cube, [2, 0, 3], axis=1)
    if ufunc != "lcm":
        yield case("reduce", ufunc, cube, axis=(0, 2), keepdims=True)
    yield case("reduce", ufunc, cube[:0])
    yield case("reduce", ufunc, cube[:0], initial=1)
    yield case("reduce", ufunc, cube, axis=1, initial=1)
    yield case("reduce", ufunc, cube, axis=1, initial=1, where=normal("bool", (4, 5)))
    yield case("reduce", ufunc, cube, where=normal("bool", (3, 1, 5)))
    yield case("outer", ufunc, cube[0], line[:3], result="bool" if ufunc in LOGICAL else name)


def updates(ufunc: str, name: str) -> Iterator[Case]:
    repeated = np.array([3, 0, -1, 3, 3, 1], "int32")
    for shape, index, picked in (
        ((5,), repeated, (6,)),
        ((5, 3), repeated, (6, 1)),
        ((4, 701), [repeated, repeated[::-1]], (6,)),
        ((2, 5), [slice(None), repeated], ()),
        ((5,), normal("bool", (5,)), ()),
        ((5, 2), slice(1, 3), (2,)),
    ):
        array, values = operand(ufunc, name, shape), operand(ufunc, name, picked, 1)
        expected = array.copy()
        in_numpy(ufunc).at(expected, tuple(index) if isinstance(index, list) else index, values)
        yield Case("ufunc.at", [ufunc, array, index, values], expected, {}, CLOSE)


def cases() -> Iterator[Case]:
    for ufunc, name in KINDS:
        yield from folds(ufunc, name)
        if name == "bool" or ufunc not in LOGICAL:
            yield from updates(ufunc, name)
    line = normal("int32", (6,))
    yield case("reduce", "bitwiseOr", line, dtype="int8")
    yield case("accumulate", "maximum", line, dtype="float32")
    yield case("reduceat", "add", line, [0, 4], dtype="int16")
    yield case("reduceat", "add", line, line[:0])
    yield case("reduce", "hypot", np.array([-3.0]))
    yield case("reduce", "gcd", line[0])
    yield case("reduce", "equal", normal("bool", (9,)), result="bool")
    yield Case("ufunc.reduce", ["less", line], TYPE_ERROR)
    yield Case("ufunc.at", ["divide", line, [0], line[:1]], TYPE_ERROR)
    yield Case("ufunc.at", ["multiply", line, [6], line[:1]], RANGE_ERROR)
    for starts in ([6], [-1], [[0]]):
        yield case("reduceat", "add", line, starts)
    yield Case("ufunc.reduce", ["add", np.full(100_001, 0.1, "float32")], np.float32(10_000.1), {}, within(4))
