"""`default_rng`'s streams. A case is a seed and one call; tests/js/random.test.js makes the calls around it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from cases import EXACT, Case, Options, Throws, Tolerance, keywords, outcome, snake_case, within
from dtypes import INTEGERS, BigInt, typed
from inputs import sample, seeded

# Enough to reach every tail and wedge. Only the end of a long result is kept: one wrong step changes all after it.
LONG = 400_000
KEPT = 600
# The logarithms and exponentials are not the C library's, and a small shape magnifies their last bit.
ROUNDED = within(4, 1)
MAGNIFIED = within(4096)


def case(method: str, /, args: Sequence[Any], tolerance: Tolerance = EXACT, seed: Any = None, **options: Any) -> Case:
    if seed is None:
        seed = int(seeded(method, args, options).integers(2**31))
    rng = np.random.default_rng(seed)
    # An odd number of 32-bit draws leaves half a word waiting, and the last call shows where the stream stopped.
    rng.integers(9, dtype="int32")
    result = outcome(called, rng, method, args, options)
    if isinstance(result, Throws):
        return Case(f"Generator.{method}", [seed, *args], result, options)
    end = result.ravel()[-KEPT:] if result.size > KEPT else result
    return Case(f"Generator.{method}", [seed, *args], [end, rng.integers(2**31, size=3)], options, tolerance)


def called(rng: np.random.Generator, method: str, args: Sequence[Any], options: Options) -> Any:
    given = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
    try:
        result = getattr(rng, snake_case(method))(*given, **keywords(options))
    except OverflowError as error:
        raise ValueError from error
    if method == "bytes":
        return np.frombuffer(result, "uint8")
    if method == "spawn":
        # Later children go on from the first ones, and have children of their own.
        family = [*result, *rng.spawn(2), *rng.spawn(1)[0].spawn(2)]
        return np.array([child.random() for child in family])
    if method in ("choice", "permutation") and np.ndim(args[0]) == 0:
        return typed(result, "int32")
    return given[0] if method == "shuffle" else np.asarray(result, options.get("dtype"))


def seeds() -> Iterator[Case]:
    large = [BigInt(n) for n in (5, 2**64, 2**128 - 1, 3**200)]
    lists = [[], [0], [1, 2, 3], list(range(9)), list(range(1100)), [2**40, 0, BigInt(2**70)], [[1, 2], [3, 4]], typed([7, 8], "uint32")]
    for seed in (0, 1, 42, 2**32 - 1, 2**32, 2**53 - 1, *large, *lists):
        yield case("random", [4], seed=seed)


def continuous() -> Iterator[Case]:
    for method, dtype, size in product(("random", "standardNormal"), ("float64", "float32"), (None, 0, 7, (2, 3), LONG)):
        yield case(method, [], EXACT if method == "random" else within(1), size=size, dtype=dtype)
    yield case("standardNormal", [], within(1), size=10 * LONG, dtype="float32")
    yield case("random", [3], dtype="int32")

    column, row = typed([[0.25], [1], [6]], "float32"), [0.5, 1, 2, 9]
    for method, tolerance in (("normal", ROUNDED), ("lognormal", MAGNIFIED), ("gamma", MAGNIFIED), ("beta", MAGNIFIED)):
        yield from (case(method, [2.5, 3], tolerance, size=size) for size in (None, (), (0, 2), 5, LONG))
        yield from (case(method, [column, row], tolerance, size=size) for size in (None, (2, 3, 4), (3, 5), 4))
        yield case(method, [row, 2], tolerance, size=(700, 4))
        yield case(method, [typed([[1, 2]], "uint8"), BigInt(2)], tolerance)
        yield from (case(method, [2, bad], tolerance, size=2) for bad in (-1, 0, np.nan, [1, -1]))
    yield from (case(method, [], ROUNDED) for method in ("normal", "lognormal", "uniform", "exponential"))
    for args in ([-3, 8], [2, 2], [column, 7], [0, row], [1, 0], [0, np.inf], [-1e308, 1e308], [np.nan, 1]):
        yield case("uniform", args, size=(3, 4))
    for scale, size in ((2, LONG), (row, None), (0, 2), (-1, 2)):
        yield case("exponential", [scale], ROUNDED, size=size)
    for shape in (0, 0.05, 0.7, 1, 1.0001, 1e6, np.inf, np.nan, -1):
        yield case("gamma", [shape], MAGNIFIED, size=LONG // 8)
    for pair in ((0.5, 0.5), (1, 1), (0.3, 4), (4, 1), (0.002, 0.001), (1e-110, 3e-110)):
        yield case("beta", pair, within(8192, 1e-300), size=LONG // 8)


def standard() -> Iterator[Case]:
    for dtype, method, size in product(("float64", "float32"), ("zig", "inv"), (None, (2, 3), LONG)):
        yield case("standardExponential", [], within(2), size=size, dtype=dtype, method=method)
    for dtype, shape in product(("float64", "float32"), (0, 0.3, 1, 2.5, 900, [[0.5], [7]], -1, np.nan)):
        yield case("standardGamma", [shape], within(64, 1e-30), size=(2, LONG // 32), dtype=dtype)
    yield case("standardGamma", [[0.5, 3]], MAGNIFIED)
    yield case("standardGamma", [2], dtype="float16")


# Parameters that reach each branch of each method. The first are also varied, one at a time.
BRANCHES: dict[str, list[tuple[float, ...]]] = {
    "chisquare": [(5,), (0.6,), (2,)],
    "noncentralChisquare": [(3, 2), (0.5, 3), (1, 90), (4, 0)],
    "f": [(5, 9), (1, 0.7)],
    "noncentralF": [(3, 8, 2), (0.8, 2, 30)],
    "standardT": [(7,), (1,)],
    "standardCauchy": [()],
    "laplace": [(2, 3)],
    "gumbel": [(2, 3)],
    "logistic": [(2, 3)],
    "rayleigh": [(3,)],
    "pareto": [(3,), (0.2,)],
    "power": [(5,), (0.1,)],
    "weibull": [(1.5,), (0.2,)],
    "triangular": [(-3, 0.5, 8), (1, 1, 2), (1, 2, 2), (1, 1, 1)],
    "vonmises": [(0.5, 4), (-40, 0.3), (1, 1e-9), (1, 1e-6), (3.1415, 1e7)],
    "wald": [(3, 2), (1e9, 2.25)],
    "negativeBinomial": [(5, 0.4), (0.3, 0.01), (900, 0.5), (1e18, 0.01)],
    "geometric": [(0.35,), (1 / 3,), (0.33,), (0.99,), (1e-9,), (1e-300,)],
    "logseries": [(0.6,), (0.999999,)],
    "zipf": [(2.5,), (1.7,), (40,), (1024.5,), (1025,)],
    "hypergeometric": [(15, 20, 7), (15, 20, 30), (3, 2, 4), (40, 90, 10), (900, 300, 1100), (0, 50, 20), (10**6, 10**7, 10**5)],
}
EDGES = (-np.inf, -1, -0.0, 0, 1, np.inf, np.nan)


def tabled() -> Iterator[Case]:
    for method, branches in BRANCHES.items():
        # An angle near 0 is the arccosine of a number near 1, which magnifies its last bit.
        tolerance = within(2**22, 1) if method == "vonmises" else within(4096, 1 if len(branches) == 1 else 0)
        yield from (case(method, args, tolerance, size=LONG // 20) for args in branches)
        usual = branches[0]
        yield from (case(method, usual, tolerance, size=size) for size in (None, (0, 2)))
        # Each parameter along an axis of its own.
        crossed = [np.reshape([value, 2 * value][: 1 + (value > 1)] * 2, (-1, *[1] * axis)) for axis, value in enumerate(usual)]
        yield from (case(method, crossed, tolerance, size=size) for size in (None, (2, 4, 4, 4), 5))
        for place, edge in product(range(len(usual)), (-1, 0, 1, 99, 10**9) if method == "hypergeometric" else EDGES):
            yield case(method, [*usual[:place], edge, *usual[place + 1 :]], tolerance, size=3)
    yield from (case(method, [], ROUNDED) for method in ("laplace", "gumbel", "logistic", "rayleigh"))


def counts() -> Iterator[Case]:
    for lam in (0, 1e-9, 1, 9.99, 10, 47.5, 1e4, 1e9):
        yield case("poisson", [lam], size=LONG // 2)
    for lam in (None, [0, 3, 30], 1e18, -1, np.nan, 1e19):
        yield case("poisson", [] if lam is None else [lam])
    usual = ((0, 0.5), (9, 0), (9, 1), (1, 0.5), (20, 0.3), (60, 0.5), (61, 0.5), (200, 0.9), (10**12, 1e-11))
    for pair in (*usual, (500, 0.3), (10**4, 0.6), (10**9, 0.25)):
        yield case("binomial", pair, size=LONG // 2)
    yield case("binomial", [400, 0.5], size=10 * LONG)
    for pair in (([[5], [500]], [0.1, 0.5, 0.99]), (-1, 0.5), (5, 1.5), (5, np.nan)):
        yield case("binomial", pair)


def integers() -> Iterator[Case]:
    for dtype, endpoint in product(INTEGERS, (False, True)):
        least, most = BigInt(np.iinfo(dtype).min), BigInt(np.iinfo(dtype).max)
        past = BigInt(most + (not endpoint))
        awkward = BigInt(least + (most - least) * 2 // 3)
        for low, high in ((least, past), (least, awkward), (3, 100), (5, 6), (5, 5), (BigInt(least - 1), 5)):
            yield case("integers", [low, high], size=1001, dtype=dtype, endpoint=endpoint)
        yield case("integers", [[[0], [7]], [8, 9, 100]], size=(5, 2, 3), dtype=dtype, endpoint=endpoint)
        yield case("integers", [typed([1, 2, 3], dtype), typed(most, dtype)], dtype=dtype, endpoint=endpoint)
    for bounds in ([2], [1], [1, 2], [3], [[0, 0, 1], [2, 1, 2]]):
        yield case("integers", bounds, size=(25, 3), dtype="bool")
    for bounds in ([10], [-5, 5], [2**32], [2**32 + 1], [-(2**52), 2**52], [0], [[3, 2**40]]):
        yield from (case("integers", bounds, size=size) for size in (None, (9, 2)))
    yield case("integers", [0], size=0)
    yield case("integers", [256, 300], dtype="uint8")
    yield case("integers", [5], dtype="float32")


def vectors() -> Iterator[Case]:
    for n, size in product((1, 2, 5, 40), (None, 0, 6, (2, 3))):
        factor = seeded("cov", n).normal(size=(n, 2 * n))
        args = [sample("float64", (n,)), factor @ factor.T / n]
        yield case("multivariateNormal", args, within(256, 1), size=size, method="cholesky")
    for mean, cov in (([0, 0], [[1, 2], [2, 1]]), ([0], np.eye(2)), ([[0]], [[1]]), ([0, 0], [1, 1])):
        yield case("multivariateNormal", [mean, cov], method="cholesky")


def shares() -> Iterator[Case]:
    small = ([0.05, 0.01, 0.09], [0, 0.01, 0.02, 0, 0], [0, 0], [0.01], [1e-200, 1e-200])
    for alpha in ([2, 0.5, 1, 30], [0, 3], [], [np.nan, 1], [np.inf, 1], [1, -1], [[1, 2]], *small):
        yield from (case("dirichlet", [alpha], within(8192, 1e-3), size=size) for size in (None, (500, 2)))
    chances = ([1 / 6] * 6, [0.1, 0.2, 0], [1, 0, 0], [0, 0.5, 0.5 + 5e-13, 0], [0.2], [0.6, 0.6, 0], [0.5, 2], [np.nan, 1], [], 0.5)
    for n, pvals in product((0, 20, 5000, -1), chances):
        yield case("multinomial", [n, pvals], size=1000)
    rows = typed([[0.25, 0.25, 0.5], [0.875, 0, 0.125]], "float32")
    for n, pvals, size in product((9, [9, 400], [[3], [70], [500]]), (rows[0], rows, rows[:, None]), (None, 0, (4, 3, 2))):
        yield case("multinomial", [n, pvals], size=size)
    urns = (([16, 8, 4], 6), ([16, 0, 8, 4, 0], 25), ([500, 70, 900, 3], 400), ([3], 2), ([4, 5], 0), ([4, 5], 9), ([], 0))
    refused = (([3, 2], 6), ([3, -2], 1), ([3, 2], -1), ([1.5, 2], 1), ([[1, 2]], 1))
    for urn, method, size in product(urns + refused, ("marginals", "count"), (None, (300, 2))):
        yield case("multivariateHypergeometric", urn, size=size, method=method)
    yield case("multivariateHypergeometric", [[10**9, 1], 5])


def streams() -> Iterator[Case]:
    yield from (case("bytes", [length]) for length in (0, 1, 4, 7, 1001))
    for seed, count in product((0, 2**40, [], [1, 2, 3, 4], list(range(600))), (0, 3)):
        yield case("spawn", [count], seed=seed)


def samples() -> Iterator[Case]:
    cube = sample("int16", (4, 5, 3))
    for n in (0, 1, 2, 3, 8, 9, 1000, 70_000):
        yield case("permutation", [n])
    for method in ("permutation", "shuffle"):
        yield from (case(method, [sample(name, (1500,))]) for name in ("bool", "float32", "complex128"))
        yield from (case(method, [cube], axis=axis) for axis in (0, 1, -1, 3))
    for x, axis in product((cube, sample("complex128", (900,)), np.zeros((2, 0))), (None, 0, 1, -1)):
        yield case("permuted", [x], axis=axis)
    # Each side of where NumPy changes from Floyd's algorithm to a shuffle.
    sizes = ((1, 1), (5, None), (5, 0), (0, 0), (0, 1), (9, (3, 3)), (9, 10), (10_000, 9000), (2**31 - 1, 50))
    edges = ((10_001, 200), (10_001, 201), (10_001, 500), (10_001, 501), (10_001, 10_001))
    for (population, size), (replace, shuffle) in product(sizes + edges, ((True, True), (False, True), (False, False))):
        yield case("choice", [population], size=size, replace=replace, shuffle=shuffle)
    for size, axis, replace in product((None, 2, (1, 3)), (0, 1, -1), (True, False)):
        yield case("choice", [cube], size=size, replace=replace, axis=axis)
    weights = seeded("weights").exponential(size=3000) ** 6
    halves = 0.5 ** np.arange(1, 61)
    valid = ([1], [0, 0.25, 0, 0.75, 0], weights / weights.sum(), halves, typed([0.1] * 10, "float32"))
    invalid = ([0.5, 0.6], [-0.5, 1.5], [np.nan, 1], [np.inf, 1], [0, 0])
    for p, size, replace in product(valid + invalid, (None, 2, 3, 60, 2500), (True, False)):
        yield case("choice", [len(p)], size=size, replace=replace, p=p)
    yield case("choice", [cube], size=3, p=[0.2, 0.3, 0.5], axis=2)
    yield case("choice", [3], p=[0.5, 0.5])


def cases() -> Iterator[Case]:
    for family in (seeds, continuous, standard, tabled, counts, integers, vectors, shares, streams, samples):
        yield from family()
