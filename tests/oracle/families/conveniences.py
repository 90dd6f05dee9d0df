"""The small functions that NumPy composes from others."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from cases import Case, in_numpy, numpy_case
from doubled import case, in_place
from dtypes import boolean, floating, index, same, typed
from inputs import MEDIUM, edges, eighths, normal, sample

SOME = ("int16", "float32", "complex128")
SHAPES = ((), (0,), (5,), (3, 4))


def _answer(name: str, *args: Any) -> Case:
    """For a result that is a boolean or a dtype."""
    answer = in_numpy(name)(*args)
    return Case(name, args, answer if isinstance(answer, bool) else np.dtype(answer).name)


def _shapes() -> Iterator[Case]:
    for name, shape in product(SOME, SHAPES):
        a = sample(name, shape, eighths)
        yield from (case("resize", [a, wanted]) for wanted in ((), 0, 3, (4, 7), (131, 129), -1))
        yield from (case(function, [a]) for function in ("asfortranarray", "asarrayChkfinite", "ediff1d"))
        yield case("ediff1d", [a], {"toEnd": [1, 2], "toBegin": 7})
        yield case("require", [a], {"requirements": ["F", "W"]})
    yield case("ediff1d", [sample("int16", (4,))], {"toEnd": np.array([0.5])})
    yield case("require", [sample("int16", (4,))], {"dtype": "float32", "requirements": "CO"})
    yield case("asarrayChkfinite", [np.array([1, np.inf])])
    cube = sample("float32", (2, 3, 4), eighths)
    yield from (case("rollaxis", [cube, axis], {"start": at}) for axis, at in product((0, 2, -2), (0, 1, 3, -1, 4)))
    for shape, k in product(((3, 3), (2, 4), (3,)), (0, 1)):
        for name in ("trilIndicesFrom", "triuIndicesFrom"):
            yield case(name, [np.ones(shape)], {"k": k}, result=index)
    yield from (case("diagIndicesFrom", [np.ones(shape)], result=index) for shape in ((3, 3), (2, 2, 2), (2, 3)))
    yield from (case("eye", [3], {"M": 4, "k": k, "order": "F"}, result="float64") for k in (-1, 2))
    for name, casting in product(("concatenate", "stack", "hstack", "vstack"), ("same_kind", "unsafe")):
        yield case(name, [[cube[0, 0].astype("int16"), np.arange(4.0)]], {"dtype": "int32", "casting": casting})
    yield case("clip", [cube], {"aMin": -1, "aMax": 2})
    yield case("fromiter", [[1, 2, 3, 4]], {"dtype": "int16", "count": 3})
    yield case("fromiter", [[1, 2]], {"dtype": "float32", "count": 3})
    for text, sep in (("1 2.5\n-3e2  inf nan", " "), ("1, 2 ,3,", ","), ("", ",")):
        yield case("fromstring", [text], {"dtype": "float64", "sep": sep}, result="float64")
    yield case("fromstring", ["9007199254740993 2 3"], {"dtype": "int64", "count": 2, "sep": " "}, result="int64")


def _masks() -> Iterator[Case]:
    for function, name, shape, count in product(("place", "putmask"), SOME[:2], ((3, 4), MEDIUM), (1, 5, 12)):
        args = [sample(name, shape), sample("bool", shape), sample(name, (count,), salt=1)]
        yield case(function, args, result=name, reference=in_place(function))
    for function in ("place", "putmask"):
        yield case(function, [np.ones(3), [True, False], [1]], reference=in_place(function))
        yield case(function, [np.ones(2), [True, False], []], reference=in_place(function))


def _elementwise() -> Iterator[Case]:
    yield from (numpy_case("spacing", [edges(name)]) for name in ("float16", "float32", "float64"))
    yield case("spacing", [typed([1, -1000], "int32")], result=floating)
    yield case("i0", [normal("float64", (9,))], ulp=16)
    bits = sample("int16", (9,))
    yield case("bitwiseInvert", [bits])
    yield from (case(name, [bits, typed(3, "int16")]) for name in ("bitwiseLeftShift", "bitwiseRightShift"))
    mixed = np.array([1, 2j, -3 + 1e-15j, 0])
    for a in (mixed, mixed.real, bits):
        yield from (case(name, [a], result=boolean) for name in ("isreal", "iscomplex"))
        yield from (_answer(name, a) for name in ("isrealobj", "iscomplexobj"))
    yield case("realIfClose", [mixed])
    for tol, result in ((100, "float64"), (2, "complex128")):
        yield case("realIfClose", [mixed[2:]], {"tol": tol}, result=result)
    yield from (case("sortComplex", [a], result="complex128") for a in (mixed, mixed.real))
    for a, b in product((np.ones(2), np.ones((3, 1)), np.ones(3), np.arange(2.0)), repeat=2):
        yield _answer("arrayEquiv", a, b)
    yield case("isclose", [mixed.real, 0], {"rtol": [0, 0, 1, 1], "atol": np.array([1, 0, 2, 0.0])}, result=boolean)
    for values, result in (([0.25, 0.5], "float64"), ([-2, 0.5], "complex128")):
        x = np.array(values)
        for name in ("sqrt", "log", "log2", "log10", "arcsin", "arccos", "arctanh"):
            yield case(f"emath.{name}", [x], result=result, ulp=8)
        yield case("emath.logn", [3, x], result=result, ulp=8)
        yield case("emath.power", [x, 1.5], result=result, ulp=8)


def _types() -> Iterator[Case]:
    kinds = {
        "signed integer": np.signedinteger,
        "unsigned integer": np.unsignedinteger,
        "integral": np.integer,
        "real floating": np.floating,
        "complex floating": np.complexfloating,
        "inexact": np.inexact,
        "numeric": np.number,
        "float32": np.float32,
    }
    names = ("bool", "uint8", "int64", "float16", "float32", "complex64")
    for name in names:
        yield from (Case("issubdtype", [name, text], np.issubdtype(name, kind)) for text, kind in kinds.items())
        for kind in ("bool", "integral", ("real floating", "unsigned integer")):
            yield Case("isdtype", [name, kind], np.isdtype(np.dtype(name), kind))
    yield from (_answer("commonType", np.ones(1, a), np.ones(1, b)) for a, b in product(names[1:], repeat=2))
    for value in (0, 255, 256, -129, 2**40, -(2**40), 0.5, 65000.5, 1e39, np.inf, 1j, np.ones(2), np.array(3.0), True):
        yield _answer("minScalarType", value)


def _sets() -> Iterator[Case]:
    for a in (sample("int16", (3, 40), eighths), np.array([2, np.nan, 1, 2, np.nan])):
        yield case("uniqueValues", [a], reference=lambda x: np.sort(np.unique_values(x)))
        yield from (case(name, [a], result=(same, index)) for name in ("uniqueCounts", "uniqueInverse"))
        yield case("uniqueAll", [a], result=(same, index, index, index))
    x = normal("float64", (200,))
    for options in ({}, {"bins": "auto"}, {"bins": [0, 1.5]}, {"bins": 3, "range": np.array([0.0, 1])}):
        yield case("histogramBinEdges", [x], options, ulp=4, any_weakness=True)
    narrow, precise = np.ones(1, "float16"), np.array([1.0001, 2])
    yield case("histogramBinEdges", [narrow], {"range": precise}, result="float64", ulp=4, any_weakness=True)


def _polynomials() -> Iterator[Case]:
    for name, (m, n) in product(("int32", "float64", "complex128"), ((1, 1), (2, 4), (4, 2), (7, 4), (3, 1))):
        a, b = sample(name, (m,), eighths), sample(name, (n,), eighths, 1)
        yield from (case(function, [a, b], ulp=8) for function in ("polyadd", "polysub", "polymul"))
        yield case("polydiv", [a, b], result=(floating, floating), ulp=256)
        yield case("poly", [a], result=floating, ulp=16)
    yield case("polymul", [np.array([0.0, 0, 1, 2]), np.zeros(2)])
    yield case("polydiv", [np.array([1.0, 0, 0, -1]), np.array([1.0, 1, 1])], result=(floating, floating))
    yield case("poly", [np.array([1 + 2j, 3, 1 - 2j])], result="float64")
    yield case("poly", [normal("float64", (4, 4))], ulp=256)
    yield case("poly", [np.zeros(0)])
    fp = np.array([1, 2 + 1j, np.inf, 4])
    yield case("interp", [np.array([1, 2, 2.5, 3, 3.5]), np.arange(1.0, 5), fp])


def _products() -> Iterator[Case]:
    for name in ("float32", "complex128"):
        stack, vector, square = normal(name, (2, 3, 3)), normal(name, (3,), 1), normal(name, (6, 6), 2)
        yield from (case("matvec", [stack, v], ulp=16) for v in (vector, stack[:, 0], vector[:2]))
        yield from (case("vecmat", [v, stack], ulp=16) for v in (vector, stack[:, 0]))
        for function in ("cross", "matmul", "vecdot", "outer"):
            yield from (case(f"linalg.{function}", [a, vector], ulp=16) for a in (stack[0, 0], stack))
        yield case("linalg.cross", [vector[:2], vector[:2]])
        yield case("linalg.tensordot", [stack, stack[0]], {"axes": 1}, ulp=16)
        yield case("linalg.matrixTranspose", [stack])
        yield from (case(f"linalg.{function}", [stack], {"offset": 1}, ulp=4) for function in ("diagonal", "trace"))
        sides = normal(name, (2, 3))
        yield case("linalg.tensorsolve", [square.reshape(2, 3, 3, 2), sides], ulp=1024)
        yield case("linalg.tensorsolve", [square.reshape(6, 2, 3), sides], {"axes": [0]}, ulp=1024)
        yield case("linalg.tensorinv", [square.reshape(2, 3, 6)], ulp=1024)
        yield from (case("linalg.tensorinv", [square.reshape(6, 3, 2)], {"ind": ind}, ulp=1024) for ind in (1, 2, 0))

    def einsum(*args: Any) -> Any:
        return np.einsum(*([... if i == "..." else i for i in x] if isinstance(x, list) else x for x in args))

    a, b = normal("float64", (2, 3, 3)), normal("float64", (3, 4))
    lists = [[a, [0, 1, 1]], [a, [30, 2, 1]], [a, [0, 1, 2], []], [b, [0, 52]]]
    lists.append([a, ["...", 0], b, [0, 51], [51, "..."]])
    yield from (case("einsum", args, reference=einsum, ulp=16) for args in lists)
    for shapes in (((2, 50), (50, 60), (60, 70)), ((70, 60), (60, 50), (50, 2))):
        args = ["ij,jk,kl", *(np.ones(shape) for shape in shapes)]
        yield Case("einsumPath", args, np.einsum_path(*args)[0])


def cases() -> Iterator[Case]:
    for family in (_shapes, _masks, _elementwise, _types, _sets, _polynomials, _products):
        yield from family()
