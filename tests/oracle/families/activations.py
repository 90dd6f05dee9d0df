"""The activations, against their defining formulas in a form that is stable in float64."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import EQUAL, Case, Options, within
from dtypes import FLOATS, REAL_TYPES, Array, floating, typed
from elementwise import Row, types_except
from inputs import MEDIUM, PERIOD, SHORT_ROWS, SMALL, eighths, finite, sample
from scipy import special

SELU_SCALE = 1.0507009873554805
SELU_ALPHA = 1.6732632423543772
EXTREMES = [-1e30, -1e4, -700, -80, -30, -1e-10, 0, 1e-10, 30, 80, 700, 1e4, 1e30, np.inf, np.nan]


def gelu(x: Array, approximate: bool = False) -> Array:
    if approximate:
        return x * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))) / 2
    return x * special.ndtr(x)


def _smooth(name: str, reference: Callable[..., Any], floor: float = 0) -> Row:
    tolerance = within(16, floor)
    return Row(f"nn.{name}", floating, tolerance=tolerance, reference=reference, pool=finite, real_only=True)


def _rectifier(name: str, top: int | None) -> Row:
    types = types_except("bool")
    return Row(f"nn.{name}", tolerance=EQUAL, reference=lambda x: np.clip(x, 0, top), types=types, real_only=True)


LEAKY_RELU = _smooth("leakyRelu", lambda x, alpha=0.2: np.where(x > 0, x, alpha * x))
GELU = _smooth("gelu", gelu, floor=0.25)
SWISH = _smooth("swish", lambda x, beta=1: x * special.expit(beta * x))
WITH_LIMITS = (
    _smooth("sigmoid", special.expit),
    _smooth("logSigmoid", special.log_expit),
    _smooth("softplus", lambda x: np.logaddexp(x, 0)),
    _smooth("elu", lambda x: np.where(x > 0, x, np.expm1(x))),
    _smooth("selu", lambda x: SELU_SCALE * np.where(x > 0, x, SELU_ALPHA * np.expm1(x))),
    _rectifier("relu", None),
    _rectifier("relu6", 6),
    LEAKY_RELU,
)
# Their formulas give NaN at an infinity.
INDETERMINATE = (GELU, SWISH, _smooth("softsign", lambda x: x / (1 + np.abs(x))))
PARAMETERS: tuple[tuple[Row, Options], ...] = (
    (SWISH, {"beta": 0.5}),
    (LEAKY_RELU, {"alpha": 0.01}),
    (LEAKY_RELU, {"alpha": 3}),
    (GELU, {"approximate": True}),
)
NORMALIZERS = (
    Row("nn.softmax", floating, tolerance=within(32), reference=lambda x, axis=-1: special.softmax(x, axis)),
    Row("nn.logSoftmax", floating, tolerance=within(8, 1), reference=lambda x, axis=-1: special.log_softmax(x, axis)),
)


def _normalizers() -> Iterator[Case]:
    for row in NORMALIZERS:
        for name, shape in product(REAL_TYPES, (SMALL, (1,), (0, 3), (9, PERIOD))):
            yield from row.cases([sample(name, shape, eighths)])
        for shape, axis in product((SMALL, MEDIUM, SHORT_ROWS), (0, 1, -1)):
            yield from row.cases([sample("float32", shape, eighths)], {"axis": axis})
        yield from row.cases([sample("float32", (523, PERIOD), eighths)])
        for name in FLOATS:
            yield from row.cases([typed([[1e4, 1e4, -1e4], [-1e4, -1e4, -1e4], [0, -np.inf, 1]], name)])


def cases() -> Iterator[Case]:
    for row in (*WITH_LIMITS, *INDETERMINATE):
        yield from row.swept()
        values = [-np.inf, *EXTREMES] if row in WITH_LIMITS else [x for x in EXTREMES if x != np.inf]
        for name in ("float32", "float64"):
            yield from row.cases([typed(values, name)])
    for (row, options), name in product(PARAMETERS, FLOATS):
        yield from row.cases([sample(name, MEDIUM, finite)], options)
        yield from row.cases([typed([-1e4, 0, 1e4], name)], options)
    yield from _normalizers()
