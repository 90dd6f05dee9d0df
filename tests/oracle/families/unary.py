"""Elementwise functions of one array."""

from collections.abc import Iterator

import numpy as np
from cases import EQUAL, RANGE_ERROR, Case, numpy_case, within
from dtypes import (
    FLOATS,
    INTEGERS,
    SIGNED,
    boolean,
    floating,
    numeric,
    real_part,
    same,
    typed,
)
from elementwise import ELEMENTARY, Row, types_except
from inputs import MEDIUM, PERIOD, SMALL, eighths, finite, sample, stretched, sweep

ANGLE = Row("angle", floating, real_part, ELEMENTARY)
ROUND = Row("round around", types=types_except("bool"))
TRANSCENDENTAL = Row(
    "exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan arcsin arccos arctan asin acos atan "
    "sinh cosh tanh arcsinh arccosh arctanh asinh acosh atanh deg2rad rad2deg degrees radians",
    floating,
    tolerance=ELEMENTARY,
)
ROWS = (
    ANGLE,
    ROUND,
    TRANSCENDENTAL,
    Row("abs absolute real imag", result_type=real_part),
    Row("negative positive ceil floor fix trunc"),
    Row("sign", tolerance=EQUAL),
    Row("conj conjugate square", numeric),
    Row("fabs rint sqrt reciprocal", floating),
    Row("reciprocalNoNan", floating, tolerance=EQUAL, reference=lambda x: np.where(x == 0, 0, 1 / x)),
    Row("rsqrt", floating, tolerance=ELEMENTARY, reference=lambda x: 1 / np.sqrt(x)),
    Row("sinc", floating, tolerance=within(4, floor=1), complex_tolerance=within(64, floor=1)),
    # A weak float may stand for an integer here, which the tests of literals cover.
    Row("invert bitwiseNot", reference=np.invert, types=types_except("float64*", "complex128*")),
    Row("isnan isinf isfinite logicalNot", result_type=boolean),
    Row("isneginf isposinf signbit", result_type=boolean),
    Row("bitwiseCount", result_type=lambda _: "uint8", types=(*INTEGERS, "float32")),
    Row("stopGradient", reference=same),
)


def _with_parameters() -> Iterator[Case]:
    yield from ANGLE.cases([sample("complex128", SMALL)], {"deg": True})
    for name in ("float32", "float64"):
        for decimals in (0, 1, 3, -1):
            yield from ROUND.cases([sample(name, MEDIUM) * 7], {"decimals": decimals})
    for name in SIGNED:
        for decimals in (2, -1):
            yield from ROUND.cases([typed([-25, -15, -14, 5, 15, 16, 25, 35], name)], {"decimals": decimals})
    for source, dtype in (("int16", "float32"), ("float32", "float64"), ("float64*", "float64")):
        yield from TRANSCENDENTAL.cases([sample(source, SMALL, eighths)], {"dtype": dtype})


def _check_numerics() -> Iterator[Case]:
    for name, shape in sweep(FLOATS):
        yield numpy_case("checkNumerics", [sample(name, shape, finite), "fine"], reference=lambda a, _: a)
    for name in FLOATS:
        for shape in (SMALL, MEDIUM):
            for bad in (np.nan, np.inf, -np.inf):
                array = sample(name, shape, eighths).copy()
                array.flat[-1] = bad
                yield Case("checkNumerics", [array, "not fine"], RANGE_ERROR)


def cases() -> Iterator[Case]:
    for row in ROWS:
        yield from row.swept()
        for name in ("int32", "float32"):
            yield from row.cases([stretched(sample(name, (5, 1), row.pool), (3, 5, 4))])
            yield from row.cases([stretched(sample(name, (PERIOD,), row.pool), (9, PERIOD))])
    yield from _with_parameters()
    yield from _check_numerics()
