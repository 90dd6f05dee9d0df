"""`String(a)` against NumPy's `str(a)`, and the other functions that give text."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, Options, in_numpy, keywords, outcome
from dtypes import TYPES, Array, typed
from inputs import DEGENERATE, LARGE, eighths, finite, sample

# Past 1,000 elements NumPy summarizes.
SHAPES = (*DEGENERATE, (1,), (5,), (40,), (3, 4), (2, 30), (2, 2, 3), (2, 1, 2, 2), (1001,), (6, 200), (11, 7, 15))
# Each straddles one of NumPy's choices of notation, precision or padding.
FLOAT_LISTS: tuple[list[complex], ...] = (
    [0.0, -0.0],
    [1, 2, 3],
    [0.1, 0.25, -100],
    [1 / 3, 2 / 3],
    [0.1 + 0.2, 0.999999999],
    [1e-4, 1e-3],
    [9e-5, 1e-3],
    [1, 1000],
    [1, 1001],
    [999999, 500000],
    [1e6, 2e6],
    [99999999, 5e7],
    [1e8, 5e7],
    [1e15, 1.5e16],
    [1.5e-10, 0, -2.25e10],
    [1e-100, 1, 1e100],
    [5e-324, 1.7976931348623157e308],
    [np.nan, 1.5],
    [np.inf, -np.inf],
    [np.nan, -np.inf, 1e-9],
)
COMPLEX_LISTS: tuple[list[complex], ...] = (
    [0, 1j, -1j],
    [1.5 - 2j, -10 + 0.25j],
    [1e10 + 1j, 1e-10j],
    [complex(np.nan, np.inf), complex(1, np.nan)],
)


def _arrays() -> Iterator[Array]:
    # NumPy itself has no bfloat16 to print.
    for name, shape in product((name for name in TYPES if name != "bfloat16"), SHAPES):
        yield from (sample(name, shape, eighths), sample(name, shape, finite))
    yield from (sample("uint8", (1000,)), sample("float32", LARGE), sample("float64", (9, 9)))
    lists = (
        *product(("float16", "float32", "float64"), FLOAT_LISTS),
        *product(("complex64", "complex128"), COMPLEX_LISTS),
    )
    for name, values in lists:
        yield typed(values, name)
        yield from (typed(value, name) for value in values)


OPTIONS: tuple[Options, ...] = (
    {},
    {"precision": 2},
    {"precision": 0, "suppressSmall": True},
    {"maxLineWidth": 20, "separator": ", ", "prefix": "a = ", "suffix": ";;"},
    {"threshold": 4, "edgeitems": 1, "separator": ","},
    *({"sign": sign} for sign in "+ "),
    *({"floatmode": mode, "precision": 3} for mode in ("fixed", "unique", "maxprec_equal")),
)


def _with_options() -> Iterator[Case]:
    shapes = ((), (0,), (2, 0), (14,), (3, 2, 4))
    arrays = [sample(name, shape, eighths) for name, shape in product(("bool", "uint8", "int64", "float32"), shapes)]
    arrays += [np.array(values) for values in (*FLOAT_LISTS, *COMPLEX_LISTS)]
    for array, options in product(arrays, OPTIONS):
        yield Case("array2string", [array], np.array2string(array, **keywords(options)), options)
    long = (sample("float32", (1001,), eighths), sample("int16", (40, 30)), sample("int32", (11,)))
    for array, name, options in product((*arrays, *long), ("arrayStr", "arrayRepr"), (OPTIONS[0], OPTIONS[2])):
        yield Case(name, [array], in_numpy(name)(array, **keywords(options)), options)


def _numerals() -> Iterator[Case]:
    for number in (0, 5, -5, 127, 128, -128, 2**52 + 1):
        for width in (None, 8, 64):
            if width != 8 or -128 <= number < 256:
                yield Case("binaryRepr", [number], np.binary_repr(number, width), {"width": width})
        for options in ({}, {"base": 16}, {"base": 36, "padding": 2}, {"base": 37}):
            yield Case("baseRepr", [number], outcome(np.base_repr, number, **options), options)
    yield Case("binaryRepr", [256], outcome(np.binary_repr, 256, 8), {"width": 8})


def cases() -> Iterator[Case]:
    yield from (Case("NdArray.toString", [array], str(np.asarray(array))) for array in _arrays())
    yield from _with_options()
    yield from _numerals()
