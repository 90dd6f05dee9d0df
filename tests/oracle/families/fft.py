"""Fourier transforms."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from cases import Case, Options, in_numpy
from doubled import case
from dtypes import TYPES, Array, floating, real_part, type_of, typed
from inputs import KINDS, normal, stretched

LINES = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
GRIDS = tuple(name + rank for name, rank in product(("fft", "ifft", "rfft", "irfft"), "2n"))
NORMS = ("backward", "ortho", "forward", None, "other")
# Powers of two, small and large primes, their multiples, and squares: each takes another algorithm.
LENGTHS = (*range(1, 20), 23, 25, 27, 31, 32, 37, 49, 60, 64, 74, 97, 121, 128, 243, 256, 359, 1000, 1024, 1439, 4096)


def _spectrum_type(name: str) -> str:
    return {"float64*": "complex128*", "float64": "complex128"}.get(real_part(floating(name)), "complex64")


def _takes_reals(name: str) -> bool:
    return name.startswith(("rfft", "ihfft"))


def _transform(name: str, a: Array, options: Options | None = None) -> Case:
    spectrum = _spectrum_type(type_of(a))
    result = real_part(spectrum) if name.startswith(("irfft", "hfft")) else spectrum

    def reference(values: Array, **parameters: Any) -> Array:
        return in_numpy(f"fft.{name}")(values + 0.0, **parameters)

    return case(f"fft.{name}", [a], options, result=result, reference=reference, ulp=32)


def _input(name: str, shape: tuple[int, ...], bits: int = 64) -> Array:
    return normal(f"float{bits}" if _takes_reals(name) else f"complex{2 * bits}", shape)


def _lines() -> Iterator[Case]:
    for name in LINES:
        yield from (_transform(name, _input(name, (n,), bits)) for n, bits in product(LENGTHS, (32, 64)))
        yield from (_transform(name, normal(dtype, (3, 10))) for dtype in TYPES)
        cube = _input(name, (3, 6, 5))
        for n, axis in product((None, 1, 2, 4, 7, 12, 0, -1), (0, 1, -1)):
            yield _transform(name, cube, {"n": n, "axis": axis})
        yield from (_transform(name, cube, {"n": n, "axis": 1, "norm": norm}) for n, norm in product((None, 9), NORMS))
        for shape, axis in product(((67, 30), (2, 129), (600, 4)), (0, 1)):
            yield _transform(name, _input(name, shape, 32), {"axis": axis})
        yield from (_transform(name, _input(name, shape)) for shape in ((), (0,), (0, 4), (4, 0)))
        yield _transform(name, cube, {"axis": 3})
        yield _transform(name, _input(name, (0, 4)), {"n": 6})
        yield _transform(name, stretched(_input(name, (3, 1)), (3, 8)))
        yield _transform(name, normal("float64", (9,)), {"n": 11})
        yield _transform(name, typed([[1, 2, 3, 5], [9, 7, 5, 4]], "float64*"), {"n": 3})
    yield from (_transform(name, _input(name, (n,), 32)) for name, n in product(("fft", "rfft"), (10_007, 32_768)))


def _grids() -> Iterator[Case]:
    for name in GRIDS:
        for shape, bits in product(((4, 6), (5, 7), (1, 9), (3, 4, 5), (2, 3, 2, 4), (37, 50)), (32, 64)):
            yield _transform(name, _input(name, shape, bits))
        yield from (_transform(name, normal(dtype, (3, 4))) for dtype in KINDS)
        cube = _input(name, (4, 5, 6))
        for axes in ((0, 1), (2, 0), (-1, -2), (1,), (2, 0, 1), (0, 3)):
            sizes = (None, (3, 8, 7)[: len(axes)], (7, 3, 2)[: len(axes)], (-1,) * len(axes), (2, 2, 2, 2))
            yield from (_transform(name, cube, {"s": s, "axes": axes}) for s in sizes)
        yield from (_transform(name, cube, {"s": s}) for s in ((3, 9), (8, 4), (0, 2)))
        yield from (_transform(name, cube, {"s": (5, 7), "axes": (0, 2), "norm": norm}) for norm in NORMS)
        yield from (_transform(name, _input(name, shape)) for shape in ((6,), (0, 3)))
        if "r" not in name:
            yield _transform(name, cube, {"axes": (1, 1)})


def _helpers() -> Iterator[Case]:
    for name, n in product(("fft.fftfreq", "fft.rfftfreq"), (1, 2, 5, 8, 1001)):
        for options in ({}, {"d": 0.1}, {"d": -3}):
            yield case(name, [n], options, result="float64", ulp=2, any_weakness=True)
    for name in ("fft.fftshift", "fft.ifftshift"):
        yield from (case(name, [normal(dtype, (7,))]) for dtype in KINDS)
        for shape, axes in product(((4, 5, 3), (1, 2), (0, 3), (67, 40)), (None, 0, -1, (0, 1), 4)):
            yield case(name, [normal("float32", shape)], {"axes": axes})


def cases() -> Iterator[Case]:
    for family in (_lines, _grids, _helpers):
        yield from family()
