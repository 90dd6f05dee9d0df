"""Writes src/math/coefficients.rs: for each function, the shortest Chebyshev fit that meets its tolerance.

Needs mpmath. Run `cargo fmt` afterwards.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mpmath import asin, atan, atanh, besseli, chebyfit, cos, erf, erfc, exp, mp, mpf, sin, sqrt

mp.dps = 80


class Fit(NamedTuple):
    name: str
    doc: str
    function: Callable[[mpf], mpf]
    interval: tuple[float, float]
    # The largest effect that an error of 1 in the polynomial has on the result, relative to the result.
    weight: float


def odd_tail(function: Callable[[mpf], mpf]) -> Callable[[mpf], mpf]:
    return lambda z: (function(sqrt(z)) - sqrt(z)) / sqrt(z) ** 3


def scaled_erfc(u: mpf) -> mpf:
    t = u + 0.5
    return erfc(3 / t - 3) * exp((3 / t - 3) ** 2) / t


def scaled_bessel(order: int) -> Callable[[mpf], mpf]:
    return lambda u: besseli(order, x := 16 / (u + 1)) * sqrt(x) * exp(-x)


FITS: list[Fit] = [
    Fit("EXP", "`(exp(r) - 1 - r) / r²`", lambda r: (exp(r) - 1 - r) / r**2, (-0.3467, 0.3468), 0.4),
    Fit("LOG", "`2 (atanh(s) - s) / s³` in `s²`", lambda z: 2 * odd_tail(atanh)(z), (0, 0.0295), 0.015),
    Fit("PRECISE_LOG", "The same, for powers, which magnify its error", lambda z: 2 * odd_tail(atanh)(z), (0, 0.0295), 1),
    Fit("SIN", "`(sin(r) - r) / r³` in `r²`", odd_tail(sin), (0, 0.62), 0.7),
    Fit("COS", "`(cos(r) - 1) / r²` in `r²`", lambda z: (cos(sqrt(z)) - 1) / z, (0, 0.62), 0.9),
    Fit("ATAN", "`(atan(x) - x) / x³` in `x²`", odd_tail(atan), (0, 1), 1.3),
    Fit("ASIN", "`(asin(x) - x) / x³` in `x²`", odd_tail(asin), (0, 0.25), 0.5),
    Fit("ERF", "`erf(x) / x - 1` in `x²`", lambda z: erf(sqrt(z)) / sqrt(z) - 1, (0, 1), 1.2),
    Fit("ERFC", "`erfc(x) exp(x²) / t` in `t - 1/2`, where `t = 3 / (3 + x)`", scaled_erfc, (-0.5, 0.5), 2.6),
    Fit("NEAR_I0", "`(I₀(x) - 1) / x²` in `x²`", lambda z: (besseli(0, sqrt(z)) - 1) / z, (0, 64), 1.9),
    Fit("NEAR_I1", "`(I₁(x) / x - 1/2) / x²` in `x²`", lambda z: (besseli(1, sqrt(z)) / sqrt(z) - 0.5) / z, (0, 64), 7),
    Fit("FAR_I0", "`I₀(x) √x exp(-x)` in `16 / x - 1`", scaled_bessel(0), (-1, 1), 2.5),
    Fit("FAR_I1", "`I₁(x) √x exp(-x)` in `16 / x - 1`", scaled_bessel(1), (-1, 1), 2.7),
]


def coefficients(fit: Fit, bits: int) -> str:
    for count in range(2, 40):
        highest_first, error = chebyfit(fit.function, [fit.interval[0] + mpf(10) ** -20, fit.interval[1]], count, error=True)
        if error * fit.weight < mpf(2) ** -bits / 2:
            return "&[" + ", ".join(repr(float(c)) for c in reversed(highest_first)) + "]"
    raise ValueError(f"no fit for {fit.name}")


def main() -> None:
    lines = [
        "//! Written by scripts/fit_polynomials.py. Lowest degree first, for `f32` and for `f64`.",
        "",
        "pub type Polynomial = [&'static [f64]; 2];",
    ]
    for fit in FITS:
        single, double = (coefficients(fit, bits) for bits in (24, 53))
        lines += ["", f"/// {fit.doc}", f"pub const {fit.name}: Polynomial = [{single}, {double}];"]
    (Path(__file__).parent.parent / "src/math/coefficients.rs").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
