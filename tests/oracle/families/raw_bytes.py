"""`view`, `tobytes` and `byteswap`, and NumPy's short names for dtypes."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, outcome
from inputs import normal

NAMES = ("uint8", "int16", "int32", "uint64", "float32", "complex128")


def cases() -> Iterator[Case]:
    for name, shape in product(NAMES, ((), (0,), (3,), (3, 16), (5, 704))):
        a = normal(name, shape)
        for other in ("uint8", "int16", "uint32", "int64", name):
            yield Case("NdArray.view", [a, other], outcome(a.view, other))
        for order in "CF":
            yield Case("NdArray.tobytes", [a, order], np.frombuffer(a.tobytes(order), "uint8"))
        yield Case("NdArray.byteswap", [a], np.frombuffer(a.byteswap().tobytes(), "uint8"))
    for code in [*"?bBhHiIlLqQefdFD", "b1", "u1", "|u1", "i2", "u4", "<i8", "f2", "=f4", "f8", "c8", "c16"]:
        yield Case("ones", [2], np.ones(2, code), {"dtype": code})
