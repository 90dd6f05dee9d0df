"""Seeded input arrays, and the shapes that reach each of the library's code paths."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from dtypes import TYPES, UNSIGNED, Array, is_complex, is_inexact, is_integer, numpy_dtype, typed

Shape = tuple[int, ...]
Pool = Callable[[str, np.random.Generator], Array]

# Inputs repeat with this period, so that they and elementwise results are stored once however large they are.
# It is prime, so that a loop that slips by a vector or a tile meets other values.
PERIOD = 251

SMALL = (3, 5, 7)
# Over 4 KB in every dtype, so it lives in wasm, and over two tiles long.
MEDIUM = (67, 79)
# Enough for threads to split.
LARGE = (331, 397)
SHORT_ROWS = (1777, 3)
DEGENERATE: tuple[Shape, ...] = ((), (0,), (2, 0, 3))
AROUND_VECTORS: tuple[Shape, ...] = tuple((n,) for n in (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65))
AROUND_TILES: tuple[Shape, ...] = ((1024,), (1025,), (2047,), (2048,), (2049,), (4097,))
# One type for each lane width.
COMMON = ("uint8", "int16", "int32", "float32", "float64")

# One type of each kind, for functions that are composed of others.
KINDS = ("bool", "uint8", "int32", "int64", "float16", "float32", "float64", "float64*", "complex64", "complex128")
REAL_KINDS = KINDS[:-2]
NUMBER_KINDS = KINDS[1:]


def seeded(*key: object) -> np.random.Generator:
    """A generator of its own for each key, so that adding a case changes no other."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def sweep(types: Sequence[str] = TYPES) -> Iterator[tuple[str, Shape]]:
    """Every type at a few shapes, and the common types at every shape."""
    for name in types:
        shapes = [SMALL, MEDIUM, *DEGENERATE]
        if name in COMMON:
            shapes += [*AROUND_VECTORS, SHORT_ROWS]
        if name == "float32":
            shapes += [*AROUND_TILES, LARGE]
        yield from ((name, shape) for shape in shapes)


def edges(name: str) -> Array:
    """The values of a real type at which functions go wrong."""
    if name == "bool":
        return typed([False, True], name)
    if is_integer(name):
        info = np.iinfo(numpy_dtype(name))
        values = [0, 1, 2, 3, 7, info.bits - 1, info.bits, -1, -2, -7, info.min, info.min + 1, info.max - 1, info.max]
        return typed(np.array([v for v in values if v >= info.min], numpy_dtype(name)), name)
    magnitudes = np.array([0, 0.5, 1, 1.5, 2, 2.5, 3, np.inf])
    return typed([*magnitudes, *-magnitudes, np.nan], name)


def _complexified(name: str, draw: Callable[[], Array]) -> Array:
    return draw() + 1j * draw() if is_complex(name) else draw()


def finite(name: str, rng: np.random.Generator, size: int = PERIOD) -> Array:
    """Integers over their whole range, and floats of ordinary size with full mantissas."""
    if name == "bool":
        return rng.random(size) < 0.5
    if is_integer(name):
        info = np.iinfo(dtype := numpy_dtype(name))
        return rng.integers(info.min, info.max, size, dtype, endpoint=True)
    return _complexified(name, lambda: rng.normal(0, 2, size))


def eighths(name: str, rng: np.random.Generator) -> Array:
    """Small values with short mantissas, whose sums and dot products are exact in any order."""
    if name == "bool":
        return finite(name, rng)
    if is_integer(name):
        return rng.integers(0 if name in UNSIGNED else -9, 10, PERIOD)
    return _complexified(name, lambda: rng.integers(-32, 33, PERIOD) / 8)


def awkward(name: str, rng: np.random.Generator) -> Array:
    """Ordinary values, small ones and `edges`, shuffled. Complex values are finite and off the axes."""
    pool = np.asarray(typed(finite(name, rng), name))
    if not is_complex(name):
        special = edges(name)
        pool[-80:] = typed(eighths(name, rng)[:80], name)
        pool[: len(special)] = special
    return rng.permutation(pool)


@cache
def _pool(pool: Pool, name: str, salt: int) -> Array:
    return typed(pool(name, seeded(pool.__name__, name, salt)), name)


def sample(name: str, shape: Shape, pool: Pool = awkward, salt: int = 0) -> Array:
    """An array filled from a pool, over and over. Another `salt` gives other values."""
    size = int(np.prod(shape))
    return np.tile(_pool(pool, name, salt), size // PERIOD + 1)[:size].reshape(shape)


def scattered(name: str, shape: Shape) -> Array:
    """Finite values that do not repeat, for results that depend on where a value lies."""
    return typed(finite(name, seeded(name, shape), int(np.prod(shape))).reshape(shape), name)


def stretched(array: Array, shape: Shape) -> Array:
    """A broadcast view, which reaches the library as one."""
    return np.broadcast_to(array, shape, subok=True)


def with_gaps(name: str, rng: np.random.Generator) -> Array:
    pool = eighths(name, rng)
    return np.where(rng.random(PERIOD) < 0.3, np.nan, pool) if is_inexact(name) else pool


def normal(name: str, shape: Shape, salt: int = 0) -> Array:
    """Values that do not repeat and are of ordinary size, in integer types too."""
    rng = seeded("normal", name, shape, salt)
    if is_inexact(name):
        return typed(finite(name, rng, int(np.prod(shape))).reshape(shape), name)
    return typed(rng.integers(0 if name in ("bool", *UNSIGNED) else -9, 2 if name == "bool" else 10, shape), name)
