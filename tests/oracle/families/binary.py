"""Elementwise functions of two arrays."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import EQUAL, Case, Tolerance, in_numpy, numpy_case, within
from dtypes import (
    HALVES,
    INTEGERS,
    REAL_TYPES,
    TYPES,
    Array,
    BigInt,
    boolean,
    floating,
    is_complex,
    is_inexact,
    is_integer,
    numeric,
    strong,
    typed,
)
from elementwise import ELEMENTARY, Row, types_except
from inputs import MEDIUM, PERIOD, SHORT_ROWS, SMALL, awkward, edges, eighths, finite, sample, stretched


def truncate_divide(a: Array, b: Array) -> Array:
    return np.trunc(a / b) if a.dtype.kind in "fc" else (a - np.fmod(a, b)) // b


def natural_integers(name: str, rng: np.random.Generator) -> Array:
    """A negative integer exponent throws, which would hide every other value."""
    pool = awkward(name, rng)
    return np.where(pool < 0, ~pool, pool) if is_integer(name) else pool


INEXACT = tuple(filter(is_inexact, TYPES))
NO_WEAK_FLOATS = types_except("float64*", "complex128*")
ARITHMETIC = Row("add subtract multiply")
DIVISION = Row("divide trueDivide", floating)
COMPARISON = Row("equal notEqual less lessEqual greater greaterEqual", result_type=boolean)
ROWS = (
    ARITHMETIC,
    DIVISION,
    COMPARISON,
    Row("floorDivide mod remainder fmod", numeric),
    Row("truncateDivide", reference=truncate_divide, types=types_except("bool")),
    Row("multiplyNoNan", tolerance=EQUAL, reference=lambda a, b: np.where(b == 0, 0, a * b), types=INEXACT),
    Row("divideNoNan", floating, tolerance=EQUAL, reference=lambda a, b: np.where(b == 0, 0, a / b)),
    Row("power pow", numeric, tolerance=ELEMENTARY, pool=natural_integers, complex_tolerance=within(128)),
    # NumPy's choice between the two zeros depends on the processor.
    Row("maximum minimum", result_type=strong, tolerance=EQUAL),
    Row("fmax fmin", tolerance=Tolerance(signed_zero=False, any_weakness=True), types=REAL_TYPES),
    Row("arctan2 atan2 hypot", floating, tolerance=ELEMENTARY),
    Row("logaddexp logaddexp2", floating, tolerance=within(5, floor=1)),
    Row("copysign", floating),
    Row("heaviside", floating, tolerance=EQUAL),
    Row("nextafter", floating, types=types_except(*HALVES)),
    Row("gcd lcm", types=(*INTEGERS, "int64*", "float32")),
    Row("logicalAnd logicalOr logicalXor", boolean),
    Row("bitwiseAnd bitwiseOr bitwiseXor", types=NO_WEAK_FLOATS),
    Row("leftShift rightShift", numeric, types=NO_WEAK_FLOATS),
)
BROADCASTS = (
    ((3, 1, 7), (5, 1)),
    ((), SMALL),
    ((0, 1), (4,)),
    ((37, 1), (1, 41)),
    ((9, PERIOD), (PERIOD,)),
    (SHORT_ROWS, (3,)),
    ((401, 3), (401, 1)),
    (MEDIUM, ()),
    ((3, 4), (5,)),
)
MIXED = (
    ("bool", "int8"),
    ("uint8", "int8"),
    ("uint16", "int32"),
    ("uint8", "float32"),
    ("int32", "float32"),
    ("int32", "float64*"),
    ("float16", "bfloat16"),
    ("float32", "float64"),
    ("float64*", "float32"),
    ("float64", "complex64"),
)


def _operand_pairs(row: Row) -> Iterator[tuple[object, object]]:
    for name in sorted(set(row.types) & set(REAL_TYPES)):
        yield edges(name)[:, None], edges(name)
    for name in sorted({"int32", "float32"} & set(row.types)):
        for left, right in BROADCASTS:
            yield sample(name, left, row.pool), sample(name, right, row.pool, 1)
        yield stretched(sample(name, (PERIOD,), row.pool), (9, PERIOD)), sample(name, (9, PERIOD), row.pool, 1)
    for (left_type, right_type), shape in product(MIXED, (SMALL, MEDIUM)):
        if left_type in row.types and right_type in row.types:
            # C leaves most complex results open when an operand is infinite.
            pool = finite if is_complex(right_type) else row.pool
            yield sample(left_type, shape, pool), sample(right_type, shape, pool, 1)
    for name, shape in product(("float16", "float32", "float64*"), (SMALL, MEDIUM)):
        if name in row.types and "float64*" in row.types:
            # Powers of 2, 3, -1 and one half tempt shortcuts.
            yield from ((sample(name, shape), literal) for literal in (2, 3, -1, 0.3))
            yield from ((sample(name, shape, eighths), 0.5), (2.5, sample(name, shape)))
    if "int32" in row.types:
        yield from ((sample("int32", shape, row.pool), BigInt(3)) for shape in (SMALL, MEDIUM))


def _exact_comparisons() -> Iterator[Case]:
    """Promotion would round int64 and uint64 to float64, but NumPy and numlane compare their values."""
    for name, (left, right) in product(COMPARISON.names.split(), product(INTEGERS, INTEGERS)):
        yield numpy_case(name, [edges(left)[:, None], edges(right)], result="bool")
    near = np.arange(5000) % PERIOD + 2**62
    for name in COMPARISON.names.split():
        yield numpy_case(name, [near, np.array(2**62 + 100, "uint64")], result="bool")
        for dtype, literal in product(("uint8", "int32"), (300, -1, 2.5, 2**32 + 1, np.nan, -np.inf)):
            array = sample(dtype, MEDIUM)
            yield Case(name, [array, literal], in_numpy(name)(array.astype("float64"), literal))


def _scalar_mul() -> Iterator[Case]:
    for name, shape in product(types_except("bool"), (SMALL, MEDIUM, (), (0,))):
        array = sample(name, shape, eighths)
        yield numpy_case("scalarMul", [3, array], result=name, reference=np.multiply, tolerance=EQUAL)
    for name in ("float16", "float32", "float64*"):
        operands = [typed(0.5, "float64"), sample(name, SMALL)]
        yield numpy_case("scalarMul", operands, result=name, reference=np.multiply)


def cases() -> Iterator[Case]:
    for row in ROWS:
        yield from row.swept(arity=2)
        for operands in _operand_pairs(row):
            yield from row.cases(operands)
    for row, source, dtype in ((ARITHMETIC, "int8", "int32"), (DIVISION, "int16", "float32")):
        for shape in (SMALL, MEDIUM):
            yield from row.cases([sample(source, shape), sample(source, shape, salt=1)], {"dtype": dtype})
    yield from ARITHMETIC.cases([sample("float64*", SMALL), 2], {"dtype": "float64"})
    yield from _exact_comparisons()
    yield from _scalar_mul()
