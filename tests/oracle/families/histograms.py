"""Histograms. Many of the values lie on an edge, where rounding decides the bin."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import REFUSAL, Case, Options, in_numpy
from doubled import case
from dtypes import INTEGERS, floating, type_of, typed
from inputs import REAL_KINDS, SMALL, eighths, normal, sample, with_gaps

ESTIMATORS = ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt")
EDGES = [-3, -1, -1, 0.5, 2, 4]


def _counted(name: str, args: list[Any], options: Options) -> Case:
    counts = "float64" if options.get("density") or "weights" in options else "int32"
    given = options.get("bins")
    has_edges = isinstance(given, np.ndarray) or given is EDGES
    edges = "float64" if has_edges else floating(type_of(args[0]))

    def reference(*_doubled: Any, **parameters: Any) -> Any:
        # Edges are rounded to the dtype of the values before they are compared with them.
        return in_numpy(name)(*args, **parameters)

    result = (counts, *[edges] * (2 if name == "histogram2d" else 1))
    return case(name, args, options, result=result, reference=reference, ulp=16, any_weakness=True)


def _variants(size: int) -> tuple[Options, ...]:
    weights = sample("float64", (size,), eighths, 2) + 5
    return ({}, {"density": True}, {"weights": weights}, {"density": True, "weights": weights})


def _lines() -> Iterator[Case]:
    def histogram(a: Any, **options: Any) -> Case:
        return _counted("histogram", [a], options)

    for name, shape in product(REAL_KINDS[1:], (SMALL, (5003,))):
        a = sample(name, shape, eighths)
        yield from (histogram(a), histogram(a, bins=EDGES), histogram(a, bins=7, range=(-1, 2.5)))
    a = sample("float64", (1001,), eighths)
    for bins, limits, more in product((1, 16, 49, [-3, 0.5, 2, 4]), (None, (-2, 3)), _variants(1001)):
        yield histogram(a, bins=bins, range=limits, **more)
    for count in (3, 10, 30, 100, 1000):
        yield histogram(np.linspace(0.1, 0.9, count + 1), bins=count)
        yield histogram(np.arange(count + 1) / count, bins=count, range=(0, 1))
    for bins in ESTIMATORS:
        samples = (normal("float64", (500,)), np.exp(normal("float64", (90,)) / 2), normal("int32", (2000,)))
        yield from (histogram(x, bins=bins) for x in (*samples, np.ones(5), np.ones(0), np.array([1.0, 4])))
        yield histogram(samples[0], bins=bins, range=(-1, 2))
    # An outlier must not make "auto" ask for millions of bins.
    yield histogram(np.append(normal("float64", (200,)), 1e9), bins="auto")
    gaps = np.append(sample("float64", (300,), with_gaps), [np.inf, -np.inf])
    yield from (histogram(gaps), histogram(gaps, range=(-2, 2)), histogram(gaps, bins=EDGES))
    yield histogram(gaps, bins=[-np.inf, 0, np.inf])
    yield from (histogram(x, bins=4) for x in (np.ones(0), np.ones(()), np.full(3, 7.0), [1, 2, 2, 9]))
    yield histogram(normal("float32", (20_011,)), bins=np.sort(normal("float64", (300,))))
    yield histogram(typed([0, 255, 128], "uint8"), bins=256, range=(0, 256))
    yield histogram(typed([-128, 127, 0], "int8"), bins=3)
    yield histogram(a, bins=2, range=(9, 10), density=True)
    yield histogram(a, range=(1, 1))
    yield from (histogram(a, bins=bins) for bins in (0, -1, [2, 1], [[0, 1]], "other"))
    yield from (histogram(a, range=limits) for limits in ((2, 1), (0, np.inf), (np.nan, 1)))
    yield histogram(a, weights=np.ones(3))
    yield Case("histogram", [a], REFUSAL, {"bins": 2.5})


def _grids() -> Iterator[Case]:
    x, y, z = (sample("float64", (401,), eighths, salt) for salt in range(3))
    uneven = np.array([-3, 0.5, 2, 4])
    for bins, more in product((5, [3, 8], uneven, [uneven, uneven[1:]], [4, uneven]), _variants(401)):
        yield _counted("histogram2d", [x, y], {"bins": bins} | more)
    for bins, more in product((3, [2, 4, 3], [uneven, 2, uneven[1:]]), _variants(401)):
        yield _counted("histogramdd", [np.stack([x, y, z], 1)], {"bins": bins} | more)
    gaps = sample("float64", (401,), with_gaps)
    limited: Options = {"bins": 6, "range": [[-1, 2], [0, 4]]}
    calls: list[tuple[Any, Any, Options]] = [(x, y, {}), (x, y, limited), (gaps, y, limited), (gaps, y, {})]
    calls += [(x[:0], y[:0], {"bins": 2}), (x, np.ones(401), {"bins": 3}), (x, y, {"bins": 0})]
    calls += [(x, y, {"bins": 3, "range": [None, [0, 1]]})]
    calls += [(sample(t, (5003,), eighths), sample(t, (5003,), eighths, 1), {"bins": 4}) for t in ("uint8", "float32")]
    for a, b, options in calls:
        yield _counted("histogram2d", [a, b], options)
        yield _counted("histogramdd", [np.stack([a, b], 1)], options)
    yield _counted("histogram2d", [x, y[1:]], {})
    yield _counted("histogramdd", [x], {"bins": 4})
    yield _counted("histogramdd", [[x, y]], {"bins": 4})
    yield _counted("histogramdd", [np.stack([x, y], 1)], {"bins": [2, 2, 2]})


def _bincounts() -> Iterator[Case]:
    for name, size in product(("bool", *INTEGERS[:-1]), (0, 9, 5003)):
        labels = np.abs(sample(name, (size,), eighths))
        yield from (case("bincount", [labels], options, result="int32") for options in ({}, {"minlength": 12}))
        if size:
            options = {"weights": sample("float64", (size,), with_gaps if size < 10 else eighths), "minlength": 3}
            yield case("bincount", [labels], options, result="float64", any_weakness=True)
    for x in ([3, 0, 3], typed([70_000], "int32"), typed([1, -1], "int8"), np.ones((2, 2), "int32"), np.ones(2)):
        yield case("bincount", [x], result="int32")
    yield from (case("bincount", [[1, 2]], options) for options in ({"minlength": -1}, {"weights": [1]}))


def cases() -> Iterator[Case]:
    for family in (_lines, _grids, _bincounts):
        yield from family()
