"""Holds the real elementary functions to 4 ULP over the whole range, and float sums to pairwise accuracy.

References are computed in long double, which has 11 or more spare bits on Linux.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cases import Case, Tolerance, in_numpy, numpy_case, within
from dtypes import Array, typed, widened
from inputs import PERIOD, sample, seeded

FOUR_ULP = Tolerance(4)
FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    name: in_numpy(name)
    for name in (
        "exp exp2 expm1 log log2 log10 log1p sqrt cbrt sin cos tan arcsin arccos arctan "
        "sinh cosh tanh arcsinh arccosh arctanh deg2rad rad2deg"
    ).split()
} | {"rsqrt": lambda x: 1 / np.sqrt(x)}
# The float32 and the float64 that lie closest to a multiple of pi / 2.
HARDEST_TO_REDUCE = {"float32": 16367173 * 2.0**72, "float64": 6381956970095103 * 2.0**797}


def _with_neighbours(values: Any, name: str) -> Array:
    x = typed(values, name)
    return np.concatenate([np.nextafter(x, -np.inf), x, np.nextafter(x, np.inf)])


def _every_magnitude(name: str, count: int) -> Array:
    info = np.finfo(name)
    return typed(np.exp2(seeded(name, count).uniform(info.minexp - info.nmant, info.maxexp, count)), name)


def hard_arguments(name: str) -> Array:
    info, rng = np.finfo(name), seeded(name)
    limits = np.array([info.smallest_subnormal, info.tiny, info.eps, info.max], np.longdouble)
    # Where exp, exp2, sinh and cosh overflow, go subnormal and vanish.
    thresholds = np.abs([*np.log(limits), *np.log2(limits), np.log(limits[-1]) + np.log(2)])
    turns = np.concatenate([np.arange(1, 65), np.floor(np.exp2(rng.uniform(6, 45, 200)))])
    near_one = np.exp2(-rng.uniform(0, info.nmant, 150))
    magnitudes = [
        [0, np.inf, np.nan],
        _with_neighbours([*limits, *thresholds, 0.5, 1, 2, 10, np.sqrt(info.max), HARDEST_TO_REDUCE[name]], name),
        _with_neighbours(turns * np.arccos(np.longdouble(0)), name),
        (thresholds[:, None] + rng.uniform(-1, 1, 12)).ravel(),
        _every_magnitude(name, 800),
        1 - near_one,
        1 + near_one,
        rng.uniform(0, 1, 600),
        rng.uniform(1, 24, 600),
        rng.uniform(0, thresholds[0], 400),
    ]
    x = np.concatenate([typed(part, name) for part in magnitudes])
    # Shuffled, so that one vector holds both easy and hard lanes.
    return rng.permutation(np.concatenate([x, -x]))


def _powers(name: str) -> Iterator[tuple[Array, Array]]:
    rng, x = seeded("power", name), hard_arguments(name)
    # Exponents that spread the results over the whole range, where an error in log(x) is magnified most.
    logarithms = rng.uniform(-1.05, 1.02, x.size) * np.log(np.finfo(name).max)
    near_one = typed(1 + rng.choice([-1, 1], x.size) * np.exp2(-rng.uniform(1, np.finfo(name).nmant, x.size)), name)
    for base in (np.abs(x), near_one):
        yield base, typed(logarithms / np.log(base), name)
    yield x, typed(rng.integers(-9, 10, x.size), name)
    yield x, rng.permutation(x)


def _tenths(_name: str, rng: np.random.Generator) -> Array:
    return rng.uniform(0.1, 0.1001, PERIOD)


def _long_sums() -> Iterator[Case]:
    """A running total of these is wrong by hundreds of ULP or more."""
    for name in ("float32", "float64"):
        for shape, axis in (((1_000_003,), None), ((3, 300_007), 1), ((300_007, 3), 0), ((30_011, 37), 0)):
            array = sample(name, shape, _tenths)
            for function in ("sum", "mean"):
                exact = in_numpy(function)(array.astype(np.longdouble), axis)
                yield Case(function, [array], typed(exact, name), {"axis": axis}, within(16))
    for function in ("var", "std"):
        for name, offset in (("float32", 1000), ("float64", 1e9)):
            # The mean of the squares less the square of the mean would have no correct digit.
            array = typed(offset + np.arange(5020) % PERIOD / 8, name)
            exact = in_numpy(function)
            yield numpy_case(function, [array], reference=lambda a, f=exact: f(widened(a)), tolerance=within(64))


def cases() -> Iterator[Case]:
    for name in ("float32", "float64"):
        x = hard_arguments(name)
        for function, reference in FUNCTIONS.items():
            exact = typed(reference(x.astype(np.longdouble)), name)
            yield Case(function, [x], exact, tolerance=FOUR_ULP)
            yield Case(function, [x[:PERIOD]], exact[:PERIOD], tolerance=FOUR_ULP)
        for base, exponent in _powers(name):
            exact = typed(np.power(base.astype(np.longdouble), exponent.astype(np.longdouble)), name)
            yield Case("power", [base, exponent], exact, tolerance=FOUR_ULP)
    yield from _long_sums()
