"""Functions that take numbers apart, or put them together from their parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from cases import EXACT, TYPE_ERROR, Case, Tolerance, numpy_case
from doubled import case
from dtypes import FLOATS, HALVES, REAL_TYPES, Array, floating, index, is_complex, numeric, type_of, typed, without_halves
from inputs import KINDS, MEDIUM, SMALL, edges, eighths, normal, sample

SHAPES = (SMALL, MEDIUM, (), (0,))


def _extremes(name: str) -> Array:
    info = np.finfo(name)
    magnitudes = np.array([info.smallest_subnormal, info.tiny * 0.75, info.tiny, info.max, 1 - info.epsneg], name)
    return np.concatenate([magnitudes, -magnitudes])


def _parts() -> Iterator[Case]:
    extremes = [_extremes(name) for name in ("float16", "float32", "float64")]
    for a in (*(sample(name, shape) for name, shape in product((*FLOATS, "float64*", "int16"), SHAPES)), *extremes):
        yield replace(case("frexp", [a], result=(floating, index)), tolerance=EXACT)
        yield replace(case("modf", [a], result=(floating, floating)), tolerance=EXACT)
    powers = typed([0, 1, -1, 10, -24, 127, 128, -149, -150, 300, 1023, 1024, -1074, 2097, -2098, 2**31 - 1, -(2**31)], "int32")
    for a in (*extremes, *map(edges, (*FLOATS, "float64*", "int16"))):
        scaled = typed(np.ldexp(a[:, None].astype("float64"), powers), floating(type_of(a)))
        yield Case("ldexp", [a[:, None], powers], scaled)
    for name, exponents in product(("float32", "float64"), (3, normal("int8", MEDIUM), normal("int64", (79,)))):
        yield case("ldexp", [sample(name, MEDIUM), exponents], result=name)
    yield Case("ldexp", [np.ones(2), np.ones(2)], TYPE_ERROR)
    for name in ("float32", "float64"):
        yield numpy_case("nextafter", [_extremes(name)[:, None], edges(name)])
        yield numpy_case("hypot", [_extremes(name)[:, None], _extremes(name)], tolerance=Tolerance(4))
        for function in ("logaddexp", "logaddexp2"):
            pair = [typed([1e4, -1e4, 1e30, 0, 0], name), typed([1e4, -1e4 - 1, -1e30, -50, 50], name)]
            yield replace(case(function, pair), tolerance=Tolerance(64))
    for name in HALVES:
        yield numpy_case("nextafter", [edges(name)[:, None], edges(name)], tolerance=Tolerance(signed_zero=False))
    for name in REAL_TYPES:
        for a, b in ((edges(name)[:, None], edges(name)), (sample(name, MEDIUM), sample(name, MEDIUM, salt=1))):
            yield numpy_case("divmod", [a, b], result=numeric(name), reference=lambda *x: np.divmod(*map(without_halves, x)))
    for name, shape in product(KINDS, SHAPES):
        pair = [sample(name, shape, eighths), sample(name, shape, eighths, 1)]
        made = case("floatPower", pair, result="complex128" if is_complex(name) else "float64")
        yield replace(made, tolerance=Tolerance(128 if is_complex(name) else 5, 0, False, any_weakness=True))


def _replacements() -> Iterator[Case]:
    for name, shape in product(("int32", "bool", "float16", "float32", "float64", "float64*"), SHAPES):
        yield numpy_case("nanToNum", [sample(name, shape)])
        if name.startswith("float"):
            yield numpy_case("nanToNum", [sample(name, shape)], {"copy": True, "nan": -1, "posinf": 0, "neginf": -99.5})
    yield numpy_case("nanToNum", [typed([complex(np.nan, np.inf), complex(-np.inf, 2)], "complex64")])


def _packing() -> Iterator[Case]:
    for bitorder, axis in product(("big", "little"), (None, 0, -1)):
        options = {"axis": axis, "bitorder": bitorder}
        for shape in ((0,), (1,), (8,), (9,), (3, 17, 2), MEDIUM):
            yield from (case("packbits", [normal(t, shape)], options, result="uint8") for t in ("bool", "int32"))
            yield case("unpackbits", [sample("uint8", shape)], options)
        for count in (0, 5, 16, 30, -3, -999):
            yield case("unpackbits", [sample("uint8", (2, 3))], {"axis": axis, "count": count, "bitorder": bitorder})
    yield from (case(name, [np.ones(3)]) for name in ("packbits", "unpackbits"))
    yield from (case(name, [np.ones(3, "uint8")], {"bitorder": "other"}) for name in ("packbits", "unpackbits"))


def cases() -> Iterator[Case]:
    for family in (_parts, _replacements, _packing):
        yield from family()
