"""Whether each assertion of `np.testing` holds."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, Options, in_numpy, keywords

ASSERTIONS: dict[str, tuple[Options, ...]] = {
    "assertAllclose": ({}, {"rtol": 1e-3}, {"rtol": 0, "atol": 1e-4}, {"equalNan": False}, {"strict": True}),
    "assertArrayEqual": ({}, {"strict": True}),
    "assertEqual": ({},),
    "assertArrayLess": ({},),
    "assertArrayAlmostEqual": ({}, {"decimal": 2}),
    "assertAlmostEqual": ({}, {"decimal": 4}),
}


def _case(name: str, args: list[Any], options: Options) -> Case:
    try:
        in_numpy(f"testing.{name}")(*args, **keywords(options))
    except AssertionError:
        return Case(f"testing.{name}", args, False, options)
    return Case(f"testing.{name}", args, True, options)


def cases() -> Iterator[Case]:
    x, odd = np.array([1.0, -2.5, 300]), np.array([np.nan, np.inf, 1])
    pairs = [(x, x + gap) for gap in (0, 3e-8, 1e-6, 5e-5, 1e-2, -1)]
    pairs += [(odd, odd), (odd, odd[::-1]), (odd, -odd), (x, x[:2]), (x, x[None]), (x, x.astype("float32"))]
    pairs += [(np.ones(3), np.array(1.0)), (x[:0], x[:0]), (np.uint8([1, 2]), np.uint8([2, 3]))]
    for (name, variants), pair in product(ASSERTIONS.items(), pairs):
        yield from (_case(name, list(pair), options) for options in variants)
    for a, gap, digits in product((0.0, 1234.5, -3e-9), (0, 1e-8, 1e-5, 1e-2), (3, 7)):
        yield _case("assertApproxEqual", [a, a * (1 + gap)], {"significant": digits})
    for name, start, steps in product(("float32", "float64"), (0.0, 0.3, -1.0), (0, 1, 3)):
        a = b = np.array([start], name)
        for _ in range(steps):
            b = np.nextafter(b, np.array(2, name))
        yield from (_case("assertArrayAlmostEqualNulp", [a, b], {"nulp": most}) for most in (1, 2))
        yield from (_case("assertArrayMaxUlp", [a, b], {"maxulp": most}) for most in (1, 2, 3))
