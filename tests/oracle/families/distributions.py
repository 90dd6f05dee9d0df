"""Gamma, beta and distribution functions: dtypes and edges against SciPy, and accuracy against mpmath.

SciPy cannot judge the accuracy, since its `gammainc` is off by 3% in the lower tail of a shape of 8e6.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import mpmath as mp
import numpy as np
from cases import Case, snake_case, within
from dtypes import Array, floating, typed
from elementwise import Row
from inputs import eighths, seeded
from scipy import special

NAMES = (
    "gamma gammaln ndtr logNdtr beta betaln gammainc gammaincc gammaincinv gammainccinv chdtr chdtrc chdtri "
    "stdtr stdtrit betainc betaincc betaincinv betainccinv fdtr fdtrc fdtri"
).split()
EDGES = [np.nan, -np.inf, -1, 0, 0.5, 1, 3, np.inf]
# At an infinite shape, SciPy gives these a limit for some arguments and NaN for others.
FINITE_SHAPES = ("betaincinv", "betainccinv", "fdtr", "fdtrc", "fdtri")
# docs/science.md promises these relative errors. An ULP is at most 2^-52 of the value.
TAILS = within(1e-11 * 2**52)
WHOLE = within(1e-12 * 2**52)
DIGITS = 50

Tails = tuple[mp.mpf, mp.mpf]


def _in_scipy(name: str) -> Callable[..., Array]:
    function: Callable[..., Array] = getattr(special, snake_case(name))
    # SciPy's `stdtrit` gives +∞ at 0.
    return (lambda df, p: np.where(p == 0, -1, 1) * function(df, p)) if name == "stdtrit" else function


def _against_scipy(name: str) -> Iterator[Case]:
    arity = getattr(special, snake_case(name)).nin
    tolerance = within(1024, 1 if name.endswith("ln") else 0)
    row = Row(f"special.{name}", floating, tolerance=tolerance, reference=_in_scipy(name), pool=eighths, real_only=True)
    shapes = EDGES[:-1] if name in FINITE_SHAPES else EDGES
    edges = np.array(list(itertools.product(*[shapes] * (arity - 1), EDGES))).T
    # The last argument is a row, the one before it a column, and a third a number.
    spread = [2.5, [[0.5], [4], [31]], [0.03, 0.2, 0.5, 0.75, 0.99]][-arity:]
    calls = [[typed(column, "float64") for column in edges]]
    calls += [[typed(x, dtype) if isinstance(x, list) else x for x in spread] for dtype in ("float32", "float64")]
    calls += [[typed([1, 1], dtype)] * arity for dtype in ("int32", "float16", "complex64")]
    calls += [[typed(np.zeros((0, 3)), "float64")] * arity]
    for case in itertools.chain.from_iterable(map(row.cases, calls)):
        is_narrow = case.args[-1].dtype in (np.float16, np.float32)
        ulp = 8 if name in ("ndtr", "logNdtr") else 4
        yield replace(case, tolerance=replace(tolerance, ulp=ulp)) if is_narrow else case


def _fraction(first: mp.mpf, terms: Iterator[tuple[mp.mpf, mp.mpf]]) -> mp.mpf:
    """`first + a₁ / (b₁ + a₂ / (b₂ + …))`, by Lentz's method."""
    value, c, d = first, first, mp.mpf(0)
    for a, b in terms:
        c, d = b + a / c, 1 / (b + a * d)
        value *= c * d
        if abs(c * d - 1) < 1e-30:
            break
    return value


def _gamma_tails(a: mp.mpf, x: mp.mpf) -> Tails:
    """DLMF 8.9.1 and 8.9.2."""
    power = mp.exp(a * mp.log(x) - x - mp.loggamma(a))
    if x < a + 1:
        terms = ((-(a + k // 2) * x if k % 2 else k // 2 * x, a + k) for k in itertools.count(1))
        below = power / _fraction(a, terms)
        return below, 1 - below
    above = power / _fraction(x + 1 - a, ((k * (a - k), x + 1 - a + 2 * k) for k in itertools.count(1)))
    return 1 - above, above


def _ln_beta(a: mp.mpf, b: mp.mpf) -> mp.mpf:
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def _beta_tails(a: mp.mpf, b: mp.mpf, odds: mp.mpf) -> Tails:
    """DLMF 8.17.22, at `x = odds / (1 + odds)`."""
    is_mirrored = odds > (a + 1) / (b + 1)
    if is_mirrored:
        a, b, odds = b, a, 1 / odds
    x = odds / (1 + odds)

    def term(k: int) -> tuple[mp.mpf, int]:
        m = k // 2
        return (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) * x / ((a + k - 1) * (a + k)), 1

    power = mp.exp(a * mp.log(x) - b * mp.log1p(odds) - _ln_beta(a, b))
    tail = power / a / _fraction(mp.mpf(1), map(term, itertools.count(1)))
    return (1 - tail, tail) if is_mirrored else (tail, 1 - tail)


def _student_tails(df: mp.mpf, t: mp.mpf) -> Tails:
    beyond = _beta_tails(mp.mpf(0.5), df / 2, t * t / df)[1] / 2
    return (beyond, 1 - beyond) if t < 0 else (1 - beyond, beyond)


def _exact(name: str, points: Array, values: Any, tolerance: Any) -> Case:
    return Case(f"special.{name}", [typed(x, "float64") for x in points], typed(values, "float64"), {}, tolerance)


def _distribution(
    tails: Callable[..., Tails], points: Array, functions: tuple[str, str], inverses: tuple[str, str]
) -> Iterator[Case]:
    """Each pair of names is for the lower tail and the upper, and is empty where there is no such function."""
    points = points[:, np.isfinite(points[-1]) & (abs(points[-1]) > 1e-290)]
    both = np.array([[float(tail) for tail in tails(*map(mp.mpf, point))] for point in points.T]).T
    for function, inverse, tail in zip(functions, inverses, both):
        is_normal = tail > 1e-300
        if function:
            yield _exact(function, points[:, is_normal], tail[is_normal], TAILS)
        # A probability near 1 has lost the digits that decide `x`.
        kept = is_normal & (tail < 0.9)
        if inverse:
            yield _exact(inverse, np.array([*points[:-1, kept], tail[kept]]), points[-1, kept], TAILS)


def _accuracy() -> Iterator[Case]:
    rng, count = seeded("distributions"), 240
    # Half are everyday shapes, which have kernels of their own.
    everyday, extreme = rng.uniform(-1, 2.2, (2, count)), rng.uniform(-3, 7, (2, count))
    a, b = 10 ** np.where(rng.uniform(0, 1, (2, count)) < 0.5, everyday, extreme)
    # A third each: the middle, the tails that tests meet, and the rest of the range.
    p = 10 ** -(rng.uniform(0, 1, count) * np.resize([1, 20, 300], count))
    either = partial(np.where, rng.uniform(0, 1, count) < 0.5)
    x = either(special.gammaincinv(a, p), special.gammainccinv(a, p))
    yield from _distribution(_gamma_tails, np.array([a, x]), ("gammainc", "gammaincc"), ("gammaincinv", "gammainccinv"))
    points = 2 * np.array([a, x])
    yield from _distribution(lambda v, x: _gamma_tails(v / 2, x / 2), points, ("chdtr", "chdtrc"), ("", "chdtri"))

    x = either(special.betaincinv(a, b, p), special.betainccinv(a, b, p))
    x[x == 1] = np.nan
    names = ("betainc", "betaincc"), ("betaincinv", "betainccinv")
    yield from _distribution(lambda a, b, x: _beta_tails(a, b, x / (1 - x)), np.array([a, b, x]), *names)
    points = np.array([2 * a, 2 * b, x / (1 - x) * b / a])
    names = ("fdtr", "fdtrc"), ("fdtri", "")
    yield from _distribution(lambda m, n, f: _beta_tails(m / 2, n / 2, f * m / n), points, *names)

    beyond_squares = [[1, 0.3, 1.5], [-1e250, -1e290, -1e170]]
    points = np.hstack([[a, either(1, -1) * special.stdtrit(a, p)], beyond_squares])
    yield from _distribution(_student_tails, points, ("stdtr", ""), ("stdtrit", ""))

    for name, function, arguments in [
        ("gamma", mp.gamma, [rng.uniform(-170, 171, count)]),
        ("beta", lambda a, b: mp.exp(_ln_beta(a, b)), [a, np.minimum(b, 30)]),
        ("betaln", _ln_beta, [a, b]),
        ("ndtr", mp.ncdf, [rng.uniform(-37, 9, count)]),
        ("logNdtr", lambda x: mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x)), [either(-a, b % 37)]),
    ]:
        values = [float(function(*map(mp.mpf, point))) for point in zip(*arguments)]
        yield _exact(name, np.array(arguments), values, replace(WHOLE, floor=1) if name == "betaln" else WHOLE)


def cases() -> Iterator[Case]:
    for name in NAMES:
        yield from _against_scipy(name)
    with mp.workdps(DIGITS):
        accurate = list(_accuracy())
    yield from accurate
