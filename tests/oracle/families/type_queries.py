"""Questions about dtypes and shapes, whose answers are plain values."""

from collections.abc import Iterator
from itertools import product

import ml_dtypes
import numpy as np
from cases import REFUSAL, Case, outcome, snake_case
from dtypes import COMPLEXES, FLOATS, INTEGERS, PROMOTIONS, STRONG, BigInt, numpy_dtype

FLOAT_FACTS = ("eps", "max", "min", "tiny", "smallestNormal", "smallestSubnormal")
SHAPES = ((), ((),), ((2, 3),), ((3, 1), (4,)), (5, (2, 1), (1, 1, 1)), ((0,), (1,)), ((2,), (3,)), ((0,), (2,)), ((-1,),))


def cases() -> Iterator[Case]:
    for name in FLOATS + COMPLEXES:
        floats = ml_dtypes.finfo(numpy_dtype(name))
        facts = {key: float(getattr(floats, snake_case(key))) for key in FLOAT_FACTS}
        yield Case("finfo", [name], facts | {"bits": floats.bits})
        yield Case("iinfo", [name], REFUSAL)
    for name in INTEGERS:
        integers = np.iinfo(name)
        number = BigInt if integers.bits == 64 else int
        yield Case("iinfo", [name], {"bits": integers.bits, "min": number(integers.min), "max": number(integers.max)})
        yield Case("finfo", [name], REFUSAL)
    for a, b in product(STRONG, STRONG):
        yield Case("promoteTypes", [a, b], PROMOTIONS[a, b][0])
        if "bfloat16" not in (a, b):
            yield Case("canCast", [a, b], np.can_cast(a, b))
            for casting in ("no", "equiv", "same_kind", "unsafe"):
                yield Case("canCast", [a, b], np.can_cast(a, b, casting), {"casting": casting})
    yield Case("canCast", [np.ones(2, "int16"), "float32"], True)
    yield Case("canCast", ["int8", "int8"], REFUSAL, {"casting": "other"})
    yield from (Case("broadcastShapes", shapes, outcome(np.broadcast_shapes, *shapes)) for shapes in SHAPES)
