"""numlane's dtype rules, restated over NumPy arrays. A type is a dtype's name, with a star if it is weak."""

import re
from functools import reduce
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
COMPLEXES = ("complex64", "complex128")
STRONG = ("bool", *INTEGERS, *FLOATS, *COMPLEXES)
# The other two weak types of the promotion table belong to no array that a user can make.
WEAK = ("int64*", "float64*", "complex128*")
TYPES = STRONG + WEAK


class Weak(np.ndarray):
    """Marks an array as weak."""


class BigInt(int):
    """An integer that JavaScript receives as a bigint. A plain int arrives as a number."""


def _read_promotions() -> dict[tuple[str, str], tuple[str, bool]]:
    words = {"u": "uint", "i": "int", "f": "float", "bf": "bfloat", "c": "complex"}

    def spell(short: str) -> str:
        return re.sub(r"^[a-z]+(?=\d)", lambda match: words[match[0]], short.rstrip("!"))

    lines = Path(__file__).with_name("promotion.txt").read_text().splitlines()
    columns, *rows = (line.split() for line in lines if not line.startswith("#"))
    return {
        (spell(row), spell(column)): (spell(cell), not cell.endswith("!"))
        for row, *cells in rows
        for column, cell in zip(columns, cells, strict=True)
    }


# Each pair of types gives its result, and whether mode "safe" allows it.
PROMOTIONS = _read_promotions()


def strong(name: str) -> str:
    return name.rstrip("*")


def numpy_dtype(name: str) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else strong(name))


def is_integer(name: str) -> bool:
    return strong(name) in INTEGERS


def is_complex(name: str) -> bool:
    return strong(name) in COMPLEXES


def is_inexact(name: str) -> bool:
    return strong(name) in FLOATS + COMPLEXES


REAL_TYPES = tuple(name for name in TYPES if not is_complex(name))


def type_of(value: Any) -> str:
    """The type of an array, or of a literal on its own."""
    if isinstance(value, (np.ndarray, np.generic)):
        return value.dtype.name + ("*" if isinstance(value, Weak) else "")
    if isinstance(value, list):
        return promoted(*value) if value else "float64*"
    return {bool: "bool", BigInt: "int64*", complex: "complex128*"}.get(type(value), "float64*")


def promoted(*operands: Any) -> str:
    """The type in which an operation meets its operands: a whole number beside an integer array is an integer."""
    beside_integers = any(isinstance(x, np.ndarray) and is_integer(type_of(x)) for x in operands)

    def operand_type(x: Any) -> str:
        is_number = not isinstance(x, np.ndarray) and type_of(x) == "float64*"
        return "int64*" if beside_integers and is_number and np.all(np.mod(x, 1) == 0) else type_of(x)

    return reduce(lambda a, b: PROMOTIONS[a, b][0], map(operand_type, operands))


def typed(values: Any, name: str) -> Array:
    """`values` as an array of the given type."""
    array = np.asarray(values).astype(numpy_dtype(name))
    return array.view(Weak) if name.endswith("*") else array


def widened(values: Any) -> Array:
    """Floats in double precision and complex numbers beyond it, where NumPy's own rounding does not matter."""
    array = np.asarray(values)
    name = type_of(array)
    return array.astype(np.clongdouble if is_complex(name) else np.float64) if is_inexact(name) else array


def without_halves(values: Any) -> Array:
    """16-bit floats as float32, in which they are computed."""
    array = np.asarray(values)
    return array.astype(np.float32) if type_of(array) in HALVES else array


# The rules below map the promoted type of the operands to another type.


def same(name: str) -> str:
    return name


def floating(name: str) -> str:
    return name if is_inexact(name) else "float64*"


def numeric(name: str) -> str:
    return "int8" if name == "bool" else name


def real_part(name: str) -> str:
    return name.replace("complex64", "float32").replace("complex128", "float64")


def real_floating(name: str) -> str:
    return real_part(floating(name))


def summed(name: str) -> str:
    if is_inexact(name) or name in WEAK:
        return name
    return "uint64" if name in UNSIGNED else "int64"


def boolean(_name: str) -> str:
    return "bool"


def index(_name: str) -> str:
    return "int32"
