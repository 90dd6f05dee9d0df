"""torch's elementwise functions."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from calls import DTYPES, FLOATS, INF, NAN, Call, cases_of, floats, refused, ties

UNARY = """neg abs sign square sqrt rsqrt reciprocal exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh
cosh tanh asinh acosh atanh sigmoid relu erf erfc erfinv lgamma digamma floor ceil trunc round frac isnan isinf isfinite
logicalNot bitwiseNot nanToNum""".split()
BINARY = """add sub mul div pow floorDivide remainder fmod maximum minimum atan2 hypot logaddexp eq ne lt le gt ge
logicalAnd logicalOr logicalXor bitwiseAnd bitwiseOr bitwiseXor isclose allclose equal""".split()
SPECIAL = torch.tensor([NAN, INF, -INF, 0, 0.5, -2.5])


def _values() -> Iterator[Call]:
    for name in UNARY:
        yield from ((name, ties(3, dtype=dtype)) for dtype in DTYPES if dtype != "float32")
    yield from ((name, SPECIAL) for name in "sign round isnan isinf isfinite nanToNum logicalNot".split())
    yield "nanToNum", SPECIAL, 1, 2, 3
    yield "nanToNum", SPECIAL, {"neginf": -9}
    for name, own, other in product(BINARY, DTYPES, ("bool", "int64", "float16", "float64")):
        yield from ((name, ties(3, dtype=own), ties(*shape, dtype=other, start=1)) for shape in ((), (3,)))
    signed = torch.tensor([7, -7, 6, -1])
    for name, other in product(("floorDivide", "remainder", "fmod"), (2, -2, 2.5, torch.tensor([2, 2, -4, -3]))):
        yield name, signed, other
    for mode, other in product(("floor", "trunc", None), (2, -2.5, torch.tensor([2, 2, -4, -3]))):
        yield from (("div", a, other, {"roundingMode": mode}) for a in (signed, signed.float()))
    yield from ((name, SPECIAL, SPECIAL.flip(0)) for name in ("maximum", "minimum"))
    near = torch.tensor([1, 1.00001, 1.01, NAN])
    for name, options in product(("isclose", "allclose"), ({}, {"atol": 0.1}, {"rtol": 0.1, "equalNan": True})):
        yield name, near, torch.tensor([1, 1, 1, NAN]), options
    yield from (("equal", ties(3), other) for other in (ties(3), ties(1, 3), ties(2)))
    mask = torch.tensor([True, False, True])
    for dtype in DTYPES:
        a = ties(3, dtype=dtype)
        yield from (("maskedFill", a, mask, value) for value in (0, 1, torch.tensor(1.0)))
        yield from (("where", mask, a, other) for other in (2, 0.5, torch.tensor(2.0).double(), ties(3, dtype="int64")))
        yield from ((name, a, a, a, {"value": 2}) for name in ("addcmul", "addcdiv"))
    yield from (("lerp", ties(3, dtype=dtype), ties(3, dtype=dtype, start=1), 0.25) for dtype in FLOATS)
    yield "where", mask, 0.5, -1.5
    yield from (("where", condition) for condition in (mask, floats(2, 3) > 0, torch.tensor(True)))


def _gradients() -> Iterator[Call]:
    a, b, c = floats(2, 3), floats(3, start=6), floats(2, 1, start=9)
    for name in UNARY:
        is_positive = name in ("sqrt", "rsqrt", "log", "log2", "log10", "log1p", "lgamma", "digamma", "acosh")
        yield name, a.abs() + 1.25 if is_positive else a / 2.25
    yield from (("round", a * 30, {"decimals": decimals}) for decimals in (1, -1))
    for name in BINARY:
        base = a.abs() if name == "pow" else a
        yield from ((name, base, other) for other in (b, c, 2, 0.75))
        yield from ((name, number, b) for number in (2, 0.75))
    yield "pow", a, {"exponent": 2}
    yield "add", b, a
    yield from ((name, a, b, {"alpha": -1.5}) for name in ("add", "sub"))
    yield refused("add", a, floats(2))
    yield refused("div", a, b, {"roundingMode": "ceil"})

    yield from ((name, a, *bounds) for name in ("clamp", "clip") for bounds in ((-1, 1), (b, None), ({"max": c},)))
    yield from ((name, a, bound) for name in ("clampMin", "clampMax") for bound in (0.5, b))
    yield from (("lerp", a, b, weight) for weight in (0, 0.3, 0.9, 1, -2, c, a.abs()))
    yield "lerp", torch.tensor([1e10]), torch.tensor([1.0]), 1
    yield refused("lerp", ties(3, dtype="int64"), ties(3, dtype="int64"), 0.5)
    for name in ("addcmul", "addcdiv"):
        yield from ((name, a, b, c), (name, a, b, c, {"value": -0.1}), (name, b, a, c))
    for mask in (a > 0, b > 0, torch.tensor(True)):
        yield from (("maskedFill", a, mask, value) for value in (-3, torch.tensor(2.5)))
        yield from (("where", mask, a, other) for other in (b, -1.5))
        yield "where", mask, 0.5, c
    yield "maskedFill", a, {"mask": a > 0, "value": -INF}
    yield "maskedFill", b, a > 0, 1
    yield refused("maskedFill", a, ties(3), 1)
    yield refused("maskedFill", a, a > 0, b)
    yield refused("where", a, a, b)


def cases() -> Iterator[dict[str, Any]]:
    yield from cases_of(_values(), with_gradients=False)
    yield from cases_of(call for call in _gradients() if not call[0].startswith("bitwise"))
