"""Interpolation, convolution, numerical calculus and windows."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import RANGE_ERROR, Case, Options
from doubled import case
from dtypes import Array, floating, promoted, type_of, typed
from inputs import KINDS, MEDIUM, NUMBER_KINDS, REAL_KINDS, SMALL, eighths, normal, sample, with_gaps

MODES = ("full", "same", "valid")


def _ascending(size: int) -> Array:
    return np.cumsum(np.abs(normal("float64", (size,))) + 0.25) - size


def _interpolations() -> Iterator[Case]:
    def interp(x: Any, xp: Any, fp: Any, **options: Any) -> Case:
        result = "complex128" if np.iscomplexobj(fp) else "float64"
        return case("interp", [x, xp, fp], options, result=result, ulp=64, any_weakness=True)

    for size, shape in product((1, 2, 3, 9, 1001), ((), (0,), SMALL, (3001,))):
        yield interp(normal("float64", shape) * size / 2, _ascending(size), normal("float64", (size,), 1))
    xp, fp = np.array([-3.0, -1, 0, 0.5, 2]), np.array([4.0, -2, 1, 1, 7])
    x = sample("float64", (200,), with_gaps)
    yield from (interp(sample(t, (40,), eighths), typed([0, 2, 7], t), typed([9, 1, 4], t)) for t in REAL_KINDS[1:])
    for options in ({}, {"left": -9}, {"left": 0, "right": np.nan}, {"right": 0}):
        yield interp(np.append(x, [np.inf, -np.inf]), xp, fp, **options)
    yield from (interp(x, xp, fp, period=period) for period in (7, -7, 0))
    yield interp(np.sort(x), xp, fp)
    yield interp(np.nan_to_num(x), xp, fp * (1 + 2j))
    yield interp([0, 1, 1.5, 2, 3], [0, 1, 1, 2, 2], [0, 1, 5, 6, 9])
    yield from (interp([0, 0.5, 1, 1.5, 2], [0, 1, 2], values) for values in ([1, np.nan, 3], [1, np.inf, np.inf]))
    yield from (interp(x, a, b) for a, b in (([], []), ([1, 2], [1]), ([[1, 2]], [[1, 2]])))


def _convolutions() -> Iterator[Case]:
    lengths = ((1, 1), (5, 1), (1, 4), (7, 3), (7, 4), (3, 7), (4, 7), (4, 8), (3, 8), (6, 6), (1301, 31), (17, 700))
    for name in ("convolve", "correlate"):
        for dtype, (n, m), mode in product(("int32", "float32", "complex128"), lengths, MODES):
            yield case(name, [sample(dtype, (n,), eighths), sample(dtype, (m,), eighths, 1)], {"mode": mode}, ulp=16)
        yield from (case(name, [sample(t, (70,), eighths), sample(t, (9,), eighths, 1)], ulp=16) for t in KINDS)
        for dtype, mode in product(("int64", "float64"), MODES):
            yield case(name, [normal(dtype, (3001,)), normal(dtype, (2500,), 1)], {"mode": mode}, ulp=64, floor=500)
        yield case(name, [sample("int64", (40,)), sample("int64", (9,), salt=1)])
        yield case(name, [normal("uint8", (40,)), typed([0.25, 0.5, 0.25], "float32")])
        # NaN and infinity spoil only the sums that they are in.
        for size, bad in product((5, 900), (np.nan, np.inf)):
            signal = sample("float64", (4000,), eighths).copy()
            signal[[0, 2000]] = bad
            yield case(name, [signal, np.ones(size)], {"mode": "full"}, ulp=64)
            yield case(name, [np.ones(size + 3), signal[:size]], {"mode": "full"}, ulp=64)
        yield from (case(name, [np.ones(a), np.ones(b)]) for a, b in ((0, 3), (3, 0), ((2, 2), 2)))
        yield case(name, [np.ones(3), np.ones(2)], {"mode": "other"})


def _filtered(image: Array, kernel: Array, mode: Any = "constant") -> Array:
    widths = [(length // 2, length // 2) for length in kernel.shape] + [(0, 0)] * (image.ndim - 2)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, widths, mode), kernel.shape, (0, 1))
    return (windows * kernel.astype("float64")).sum((-2, -1))


def _filters() -> Iterator[Case]:
    def filtered(image: Array, kernel: Array, options: Options) -> Case:
        return case("image.correlate2d", [image, kernel], options, result=floating, reference=_filtered, ulp=16)

    shapes = (((6, 7), (3, 3)), ((5, 9, 3), (1, 5)), ((2, 3, 4), (7, 5)), ((1, 1), (3, 1)), ((37, 70, 3), (5, 3)))
    for (shape, window), mode in product(shapes, ("constant", "edge", "reflect", "symmetric", "wrap")):
        yield filtered(sample("float32", shape, eighths), sample("float32", window, eighths, 1), {"mode": mode})
    for name, kernel_type in product(REAL_KINDS, ("float32", "float64*", "int8")):
        yield filtered(sample(name, (5, 6, 2), eighths), sample(kernel_type, (3, 3), eighths, 1), {"mode": "edge"})
    yield filtered(np.full((4, 4), 255, "uint8"), np.full((3, 3), 200, "uint8"), {"mode": "edge"})
    for shape, window in (((5,), (3, 3)), ((5, 5), (3,)), ((5, 5), (0, 3))):
        yield Case("image.correlate2d", [np.ones(shape), np.ones(window)], RANGE_ERROR)


def _calculus() -> Iterator[Case]:
    def gradient(f: Array, *spacings: Any, **options: Any) -> Case:
        return case("gradient", [f, *spacings], options, result=floating(type_of(f)), ulp=64)

    yield from (gradient(normal(name, shape)) for name, shape in product(NUMBER_KINDS, ((9,), SMALL)))
    cube = normal("float64", SMALL)
    for order in (1, 2):
        yield from (gradient(normal("float64", s), edgeOrder=order) for s in ((1,), (2,), (3,), (0,), MEDIUM))
        yield from (gradient(cube, 0.5, axis=axis, edgeOrder=order) for axis in (None, 0, -1, (2, 0), (1,), 3))
        for spacings in ((2, 3, -1), (_ascending(3), 2, _ascending(7)), (2, 3), (1, 1, _ascending(4))):
            yield gradient(cube, *spacings, edgeOrder=order)
        yield gradient(cube, _ascending(5), axis=1, edgeOrder=order)
        yield gradient(normal("float32", (9,)), np.arange(9.0) * 2, edgeOrder=order)
    yield gradient(typed([200, 3, 250], "uint8"), typed([9, 4, 1], "uint8"))
    yield gradient(np.array([1, 2, np.nan, 4, 8, 9]))
    yield gradient(cube, edgeOrder=3)

    def trapezoid(y: Array, **options: Any) -> Case:
        result = floating(promoted(y, options["x"]) if options.get("x") is not None else type_of(y))
        return case("trapezoid", [y], options, result=result, ulp=64, floor=10)

    yield from (trapezoid(sample(name, shape, eighths)) for name, shape in product(NUMBER_KINDS, ((9,), MEDIUM)))
    yield from (trapezoid(np.ones(shape)) for shape in ((0,), (1,), (2, 0)))
    for axis in (0, 1, -1):
        yield trapezoid(cube, x=None, dx=0.25, axis=axis)
        yield from (trapezoid(cube, x=x, axis=axis) for x in (_ascending(SMALL[axis]), cube**2, _ascending(4)))

    for name, shape in product(("float32", "float64", "float64*", "int32"), ((0,), (1,), (40,), SMALL, (3001,))):
        yield case("unwrap", [normal(name, shape)], result=floating, ulp=4096 if shape == (3001,) else 64)
    for discont, axis, period in product((None, 1, 5), (0, -1), (4, 2 * np.pi)):
        yield case("unwrap", [sample("float64", SMALL, eighths)], {"discont": discont, "axis": axis, "period": period}, ulp=64)
    yield from (case("unwrap", [np.array(p)], ulp=4) for p in ([0, np.pi, 0, -np.pi, 0], [0, 6, np.nan, 1]))


def _windows() -> Iterator[Case]:
    for size in (-1, 0, 1, 2, 3, 8, 51, 1024):
        for name in ("bartlett", "blackman", "hamming", "hanning"):
            yield case(name, [size], result="float64", ulp=8, floor=1, any_weakness=True)
        for beta in (0, 5, 14, -3):
            yield case("kaiser", [size, beta], result="float64", ulp=64, floor=1, any_weakness=True)


def cases() -> Iterator[Case]:
    for family in (_interpolations, _convolutions, _filters, _calculus, _windows):
        yield from family()
