"""`einsum` and the other products. The inputs have short mantissas, so that the order of summation hardly matters."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from cases import Case, Options
from doubled import case
from dtypes import Array
from inputs import KINDS, NUMBER_KINDS, Shape, eighths, sample, stretched

# Each is subscripts, and then the shape of each operand.
EINSUMS = """
    i->i 5 | i-> 5 | i 5 | ij 2x3 | ji 2x3 | ij->ji 2x3 | ij->j 2x3 | ii 3x3 | ii->i 3x3 | iii->i 3x3x3 | iji 3x2x3
    iij->ji 3x3x2 | ijij->ij 2x3x2x3 | -> _ | ,-> _ _ | ,ij _ 2x3 | i,i 5 5 | i,j 2 3 | j,i 2 3 | i,i->i 5 5 | i,j-> 2 3
    ij,j 2x3 3 | ij,jk 2x3 3x4 | ij,kj->ki 2x3 4x3 | ij,ij 2x3 2x3 | ij,ji-> 2x3 3x2 | ij,ij->i 2x3 2x3 | ij,kl->lj 2x3 4x5
    Ba,aA 2x3 3x4 | bA,Aa 2x3 3x4 | Za,bY 2x3 4x5 | ii,ij->j 3x3 3x2 | bij,bjk->bik 2x3x4 2x4x5 | ibj,kjb->kbi 3x2x4 5x4x2
    ijk,jil->kl 3x4x5 4x3x2 | bhqd,bhkd->bhqk 2x3x4x5 2x3x6x5 | i,ij,j 2 2x3 3 | ij,jk,kl->il 2x3 3x4 4x2 | i,i,i 4 4 4
    i,i,i->i 4 4 4 | ij,jk,ki 2x3 3x4 4x2 | ij,ik,il->jkl 2x3 2x2 2x4 | i,j,k 2 3 2 | ab,cd,bc,de->ea 2x3 4x2 3x4 2x3
    ... 2x3 | ...->... 2x3 | ...i->... 2x3x4 | i...->... 2x3x4 | ...ii->...i 2x3x3 | i...i 3x2x3 | ...ij->j...i 2x3x4
    ...,... 2x3 3 | ...i,...i 2x1x4 3x4 | ...ij,...jk 5x2x3 3x4 | ...ij,...jk->...ik 2x1x2x3 4x3x2 | i...,i...->... 3x2 3
    k...,jk 3x2 4x3 | ij...,jk...->ik... 2x3x4 3x2x1 | ...i->i 3 | ij,jk 2x1 3x4 | ij,ij->ij 2x1 1x3 | bi,bi->b 1x3 4x3
    ij,jk 2x0 0x3 | ij,jk 0x2 2x3 | ii 0x0 | i-> 0 | ij,jk 37x61 61x29 | bij,bkj->bik 5x17x33 5x19x33 | ij,ij->j 67x79 67x79
    ij,jk 2x3 4x2 | ii 2x3 | ij 3 | i 2x3 | i,i 3 | i 3 3 | i->j 3 | i->ii 3 | i1 2x2 | ..i 2x2 | ...i...  2x2 | ...i->i 2x3
    i->i->i 3 | ...,... 2 3
"""


def _operands(name: str, shapes: Sequence[Shape]) -> list[Array]:
    return [sample(name, shape, eighths, salt) for salt, shape in enumerate(shapes)]


def _product(name: str, args: list[Any], options: Options | None = None) -> Case:
    return case(name, args, options, ulp=4)


def _einsums() -> Iterator[Case]:
    for text in EINSUMS.strip().replace("\n", "|").split("|"):
        subscripts, *written = text.split()
        shapes = [() if shape == "_" else tuple(map(int, shape.split("x"))) for shape in written]
        yield from (_product("einsum", [subscripts, *_operands(name, shapes)]) for name in ("int32", "float64"))
    for name in KINDS:
        yield _product("einsum", ["ij,jk->ik", *_operands(name, [(3, 9), (9, 2)])])
        yield _product("einsum", ["ij->i", *_operands(name, [(3, 70)])])
    matrices = _operands("float32", [(2, 3), (3, 4), (4, 2)])
    yield _product("einsum", [" ij , jk -> ik ", *matrices[:2]])
    yield from (_product("einsum", ["ij,jk,kl", *matrices], {"optimize": choice}) for choice in (True, False, "greedy"))
    yield _product("einsum", ["ij,j", sample("uint8", (2, 40), eighths), sample("float32", (40,), eighths)])
    # The sum over j must not wrap in uint8 before it meets the floats.
    yield _product("einsum", ["ij,i->i", sample("uint8", (2, 400), eighths), sample("float32", (2,), eighths)])
    yield _product("einsum", ["ij,jk", stretched(matrices[0][:1], (5, 3)), matrices[1]])


def _named() -> Iterator[Case]:
    pairs: dict[str, Sequence[tuple[Shape, Shape]]] = {
        "inner": (((5,), (5,)), ((2, 5), (3, 5)), ((2, 3, 4), (4,)), ((), (2, 3)), ((2, 0), (3, 0)), ((2,), (3,))),
        "outer": (((5,), (3,)), ((2, 3), (2, 2)), ((), (3,)), ((0,), (3,)), ((67,), (79,))),
        "vdot": (((5,), (5,)), ((2, 3), (3, 2)), ((0,), (0,)), ((5003,), (5003,)), ((2,), (3,)), ((1,), (3,))),
        "vecdot": (((5,), (5,)), ((2, 1, 4), (3, 4)), ((67, 79), (79,)), ((2, 0), (0,)), ((2, 1), (2, 3)), ((), ())),
        "kron": (((2, 3), (3, 2)), ((3,), (2,)), ((2,), (2, 3)), ((2, 1, 2), (3,)), ((), (2,)), ((0, 2), (2, 2))),
        "cross": (((3,), (3,)), ((4, 1, 3), (2, 3)), ((1777, 3), (3,)), ((0, 3), (3,)), ((4,), (4,)), ((2, 3), (4, 3))),
        "tensordot": (((2, 3, 4), (3, 4, 2)), ((3, 4), (3, 4)), ((11, 13, 17), (13, 17, 7)), ((2, 3), (3, 2))),
    }
    for name, shapes in pairs.items():
        types = NUMBER_KINDS if name == "cross" else KINDS
        yield from (_product(name, _operands(dtype, shapes[0])) for dtype in types)
        yield from (_product(name, _operands(t, pair)) for t, pair in product(("float32", "complex128"), shapes[1:]))
        yield _product(name, [sample("int8", shapes[0][0], eighths), sample("float32", shapes[0][1], eighths)])
    for shapes2d in (((2,), (2,)), ((4, 2), (3,)), ((3,), (4, 2))):
        yield _product("cross", _operands("float64", shapes2d))
    square = _operands("float64", [(3, 3, 3), (3, 3)])
    for options in ({"axisa": 0}, {"axisa": 1, "axisb": 0, "axisc": 0}, {"axisc": 1}, {"axis": 0}, {"axisb": 2}):
        yield _product("cross", square, options)
    yield from (_product("vecdot", _operands("complex64", [(3, 4), (3, 4)]), {"axis": axis}) for axis in (0, -1, 2))
    yield _product("vecdot", square, {"axis": 0})
    contractions: tuple[Any, ...] = (0, 1, [1, 1], [[1], [1]], [[2, 1], [0, 1]], [[-1, 0], [0, 2]], [[], []], [[0], [0]])
    for axes in (*contractions, [[0, 1], [2]], [[1, 1], [1, 1]], [[3], [0]], 4):
        yield _product("tensordot", _operands("float64", [(2, 3, 4), (4, 3, 2)]), {"axes": axes})


def cases() -> Iterator[Case]:
    yield from _einsums()
    yield from _named()
