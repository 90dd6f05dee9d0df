"""The special functions, against SciPy. Those that are fitted here are also held to mpmath."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import mpmath as mp
import numpy as np
from cases import Case, within
from dtypes import Array, floating, is_inexact, typed
from elementwise import Row
from inputs import awkward, eighths, seeded
from scipy import special


def modest(name: str, rng: np.random.Generator) -> Array:
    """SciPy's oscillating functions have no correct digits at the far end of int64."""
    return awkward(name, rng) if is_inexact(name) else eighths(name, rng)


# Functions with zeros away from the origin are held to an absolute error there.
CROSSES_ZERO = 1
FUNCTIONS: dict[str, tuple[Callable[[Array], Array], float]] = {
    "erf": (special.erf, 0),
    "erfc": (special.erfc, 0),
    "erfinv": (special.erfinv, 0),
    "erfcinv": (special.erfcinv, 0),
    "ndtri": (special.ndtri, 0),
    "lgamma": (special.gammaln, CROSSES_ZERO),
    "digamma": (special.digamma, CROSSES_ZERO),
    "dawsn": (special.dawsn, 0),
    "expint": (special.expi, CROSSES_ZERO),
    "fresnelCos": (lambda x: special.fresnel(x)[1], 0),
    "fresnelSin": (lambda x: special.fresnel(x)[0], 0),
    "spence": (special.spence, CROSSES_ZERO),
    "besselI0": (special.i0, 0),
    "besselI0e": (special.i0e, 0),
    "besselI1": (special.i1, 0),
    "besselI1e": (special.i1e, 0),
    "besselK0": (special.k0, 0),
    "besselK0e": (special.k0e, 0),
    "besselK1": (special.k1, 0),
    "besselK1e": (special.k1e, 0),
    "besselJ0": (special.j0, CROSSES_ZERO),
    "besselJ1": (special.j1, CROSSES_ZERO),
    "besselY0": (special.y0, CROSSES_ZERO),
    "besselY1": (special.y1, CROSSES_ZERO),
}
# SciPy's float64 values are good to about 1e-14, and to 1e-13 in the tail of erfc. To float32 they are exact.
FLOAT64_ULP = 1024
FLOAT32_ULP = 4
FITTED_ULP = 8
FITTED: dict[str, Callable[[mp.mpf], mp.mpf]] = {
    "erf": mp.erf,
    "erfc": mp.erfc,
    "ndtr": mp.ncdf,
    "logNdtr": lambda x: mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x)),
    "besselI0": lambda x: mp.besseli(0, x),
    "besselI1": lambda x: mp.besseli(1, x),
}


def _wide_range() -> Array:
    rng = seeded("special")
    small = 10 ** -rng.uniform(0, 30, 100)
    x = np.concatenate([small, rng.uniform(0, 2, 200), rng.uniform(2, 26, 200), [50, 80, 300]])
    # Not mirrored: SciPy's digamma loses half its digits beside the pole at -1.
    return np.concatenate([x, -x, 1 - small[small > 1e-7]])


def _fitted() -> Iterator[Case]:
    for name, function in FITTED.items():
        for dtype in ("float32", "float64"):
            x = typed(_wide_range(), dtype)
            with mp.workdps(30), np.errstate(over="ignore"):
                exact = typed([float(function(mp.mpf(float(each)))) for each in x], dtype)
            yield Case(f"special.{name}", [x], exact, {}, within(FITTED_ULP))


def cases() -> Iterator[Case]:
    for name, (reference, floor) in FUNCTIONS.items():
        tolerance = within(FLOAT64_ULP, floor)
        row = Row(f"special.{name}", floating, tolerance=tolerance, reference=reference, pool=modest, real_only=True)
        wide = (case for dtype in ("float32", "float64") for case in row.cases([typed(_wide_range(), dtype)]))
        for case in (*row.swept(), *wide):
            is_single = case.args[0].dtype == np.float32
            ulp = FITTED_ULP if name in FITTED else FLOAT32_ULP
            yield replace(case, tolerance=within(ulp, floor)) if is_single else case
    yield from _fitted()
