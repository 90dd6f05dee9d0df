"""Complex functions on their branch cuts, near zero, and where a textbook formula overflows."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import Case, within
from dtypes import COMPLEXES, boolean, real_part, typed
from elementwise import Row

CUT = Row("sqrt log log2 log10 log1p arcsin arccos arctan arcsinh arccosh arctanh")
MEASURES = Row("abs angle", result_type=real_part)
# The sign of the zero says from which side a point on a cut is approached.
ON_AXES = [
    point
    for x, zero in product((-30, -2, -1.25, -0.5, 0.5, 1.25, 2, 30), (0.0, -0.0))
    for point in (complex(x, zero), complex(zero, x))
]
DIRECTIONS = np.array([3 + 4j, -3 + 4j, -4 - 3j, 4 - 3j]) / 5
NOT_FINITE = [complex(re, im) for re, im in product((1, np.inf, -np.inf, np.nan), repeat=2)]


def cases() -> Iterator[Case]:
    for name in COMPLEXES:
        largest = float(np.finfo(name).max)
        huge, tiny = (typed(DIRECTIONS * scale, name) for scale in (largest**0.75, largest**-0.75))
        for row in (CUT, MEASURES):
            yield from row.cases([typed(ON_AXES, name)])
            yield from row.cases([huge])
        yield from MEASURES.cases([tiny])
        yield from MEASURES.cases([typed([0, *NOT_FINITE], name)])
        yield from Row("sqrt log sign expm1 sin tan sinh tanh arcsin arctan arcsinh arctanh").cases([tiny])
        yield from Row("sign reciprocal").cases([huge])
        yield from Row("sign sqrt log exp").cases([typed([0], name)])
        yield from Row("tanh").cases([typed([1000 + 1j, -1000 - 2j], name)])
        yield from Row("tan").cases([typed([1 + 1000j, -2 - 1000j], name)])
        yield from Row("exp sqrt").cases([typed([complex(-np.inf, 1), complex(np.inf, 0)], name)])
        yield from Row("isnan isinf isfinite", result_type=boolean).cases([typed(NOT_FINITE, name)])
        for scaled in (huge, tiny):
            yield from Row("divide").cases([scaled[:, None], scaled])
        power = Row("power", complex_tolerance=within(32))
        for exponent in (0.5, 2, -1, 0, 1j):
            yield from power.cases([typed(ON_AXES, name), exponent])
        yield from power.cases([typed([0, 0], name), typed([0, 2], name)])
        # Equal real parts leave the order to the imaginary ones.
        grid = typed([complex(re, im) for re, im in product((-1, 2), (-3, 0, 1))], name)
        yield from Row("less lessEqual greater greaterEqual equal", result_type=boolean).cases([grid[:, None], grid])
        yield from Row("maximum minimum").cases([grid[:, None], grid])
