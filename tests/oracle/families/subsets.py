"""`where`, `initial`, `mean` and `correction` in reductions."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import RANGE_ERROR, TYPE_ERROR, Case, numpy_case, within
from dtypes import floating, real_floating, summed
from inputs import eighths, normal, sample, with_gaps

CLOSE = within(32, 1)


def cases() -> Iterator[Case]:
    for name, shape in [*product(("uint8", "int32", "float32", "float64*"), [(3, 4)]), ("float64", (3, 701))]:
        mask = normal("bool", shape)
        mask[0] = False
        for prefix, axis in product(("", "nan"), (None, 1)):
            a = sample(name, shape, with_gaps if prefix else eighths)
            for options in ({"where": mask}, {"initial": 2}, {"initial": 1, "where": mask[1], "keepdims": True}):
                options = {"axis": axis, **options}
                yield numpy_case(prefix + "sum", [a], options, result=summed(name), tolerance=CLOSE)
                if shape == (3, 4):
                    yield numpy_case(prefix + "prod", [a], options, result=summed(name), tolerance=CLOSE)
                # NumPy's nanmax takes another way for a subclass, such as a weak array, and mistakes an all-NaN mask.
                for extreme in () if prefix and "*" in name else ("max", "min"):
                    yield numpy_case(prefix + extreme, [a], options, tolerance=CLOSE)
            yield numpy_case(prefix + "mean", [a], {"axis": axis, "where": mask}, result=floating(name), tolerance=CLOSE)
            centre = np.nanmean(a.astype("float64"), axis, keepdims=True)
            choices = ({"where": mask}, {"where": mask, "correction": 1}, {"mean": centre})
            for spread, options in product(("var", "std"), choices):
                options = {"axis": axis, **options}
                yield numpy_case(prefix + spread, [a], options, result=real_floating(name), tolerance=CLOSE)
        for truth in ("any", "all"):
            yield numpy_case(truth, [normal(name, shape)], {"axis": 1, "where": mask}, result="bool")
    nothing = np.zeros((0, 3))
    for extreme in ("max", "nanmin"):
        yield numpy_case(extreme, [nothing], {"axis": 0, "initial": -1.5})
    yield numpy_case("nanmax", [np.array([[np.nan, 1], [np.nan, 2]])], {"axis": 0, "initial": np.nan})
    line = np.arange(3, dtype="uint8")
    yield Case("max", [line], RANGE_ERROR, {"initial": -1})
    yield Case("sum", [line], RANGE_ERROR, {"where": [[True], [False]]})
    yield Case("sum", [line], TYPE_ERROR, {"where": line})
    yield Case("var", [line], RANGE_ERROR, {"ddof": 1, "correction": 1})
