"""Unique values and operations on sets."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, Options
from doubled import case
from dtypes import TYPES, Array, index, same, type_of, typed
from inputs import KINDS, SMALL, eighths, normal, sample, scattered, with_gaps

FLAGS = ("returnIndex", "returnInverse", "returnCounts")
EVERYTHING = dict.fromkeys(FLAGS, True)


def _unique(a: Array, options: Options) -> Case:
    extras = sum(bool(options.get(flag)) for flag in FLAGS)

    def reference(values: Array, **parameters: object) -> object:
        found = np.unique(values, **parameters)
        # NumPy leaves complex values in the order of its hash table.
        return np.sort(found) if np.iscomplexobj(values) and not parameters else found

    return case("unique", [a], options, result=(same, *[index] * extras) if extras else same, reference=reference)


def _uniques() -> Iterator[Case]:
    for name, options in product(TYPES, ({}, EVERYTHING)):
        yield from (_unique(a, options) for a in (sample(name, SMALL, eighths), sample(name, (1300,))))
    for flags in product((False, True), repeat=3):
        yield _unique(sample("int16", (4, 9), eighths), dict(zip(FLAGS, flags, strict=True)))
    large = [scattered(name, (20_011,)) for name in ("int16", "int32", "float32")]
    odd = [np.ones(()), np.ones(0), np.ones((2, 0)), np.ones(5000), sample("float32", (5003,), with_gaps)]
    # A table with a place for each value in their range would be huge.
    wide = [np.array([2**62, -(2**63), 2**62 + 1, 2**62]), np.array([2**31 - 1, -(2**31), 0], "int32")]
    yield from (_unique(a, options) for a, options in product(large + odd + wide, ({}, EVERYTHING)))
    for equal_nan in (True, False):
        yield _unique(np.array([np.nan, 1, np.nan, -0.0, 0, 1]), EVERYTHING | {"equalNan": equal_nan})
    for name, shape in product(("bool", "int8", "float32"), ((40, 2), (2, 9, 2), (7,), (3000, 3))):
        a = typed(normal("int8", shape) % 3 - 1, name)
        for axis in (0, 1, -1):
            yield from (_unique(a, options | {"axis": axis}) for options in ({}, EVERYTHING))
    yield _unique(np.ones((0, 3)), {"axis": 0})


def _pairs() -> Iterator[tuple[Array, Array]]:
    for name in KINDS[:-2]:
        yield sample(name, (4, 5), eighths), sample(name, (9,), eighths, 1)
        yield sample(name, (300,)), sample(name, (120,))[::-1]
    yield scattered("int16", (20_011,)), scattered("int16", (9001,))
    yield sample("float64", (5003,), eighths), sample("float64", (3,), eighths)
    yield from product((np.ones(0), np.ones(()), np.array([np.nan, 1, 0.0])), (np.ones(0), np.array([-0.0, np.nan, 2])))
    yield np.array([2**62, 2**62 + 1, -(2**63)]), np.array([2**62 + 1, 2**63 - 1])
    yield np.array([0, 2**31 - 1, 7], "int32"), np.array([2**31 - 1, -(2**31)], "int32")
    yield typed([255, 1, 44], "uint8"), typed([-1, 1, 300], "int16")
    yield typed([1, 2, 3], "int32"), typed([2, 2.5], "float32")


def _operations() -> Iterator[Case]:
    for a, b in _pairs():
        yield from (case(name, [a, b]) for name in ("union1d", "intersect1d", "setxor1d"))
        yield case("setdiff1d", [a, b], result=type_of(a))
        yield case("intersect1d", [a, b], {"assumeUnique": False, "returnIndices": True}, result=(same, index, index))
        yield from (case("isin", [a, b], options, result="bool") for options in ({}, {"invert": True}))
    a, b = typed([5, 1, 9, 3], "int32"), typed([3, 8, 5], "int32")
    yield from (case(name, [a, b], {"assumeUnique": True}) for name in ("intersect1d", "setdiff1d", "setxor1d"))
    yield case("isin", [a, b], {"assumeUnique": True, "invert": True}, result="bool")
    for tests in ([1, 300, -1], 44, [], [2.5]):
        yield case("isin", [typed([1, 44, 255, 2], "uint8"), tests], result="bool")
    yield case("isin", [typed([1 + 2j, 1 - 2j, 3], "complex64"), typed([3, 1 - 2j], "complex64")], result="bool")


def cases() -> Iterator[Case]:
    yield from _uniques()
    yield from _operations()
