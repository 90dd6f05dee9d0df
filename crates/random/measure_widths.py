"""Writes `src/widths.rs`: the width of each layer of NumPy's two ziggurats.

Solving for the layers gives widths that differ from NumPy's in their last bits, and so would every draw. They are
measured instead, by steering NumPy's generator to the point one unit into each layer.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


def giving(word: int) -> np.random.Generator:
    """A generator whose next 64 bits are `word`, which is what a state with an empty upper half gives."""
    bits = np.random.PCG64()
    before = (word - 1) * pow(MULTIPLIER, -1, 2**128) % 2**128
    bits.state = bits.state | {"state": {"state": before, "inc": 1}}
    return np.random.Generator(bits)


def table(name: str, width: Callable[[int], float]) -> str:
    rows = (", ".join(f"{width(layer):.16e}" for layer in range(start, start + 4)) for start in range(0, 256, 4))
    return f"\n#[rustfmt::skip]\npub static {name}: [f64; 256] = [\n" + "".join(f"    {row},\n" for row in rows) + "];\n"


Path(__file__).with_name("src").joinpath("widths.rs").write_text(
    "//! What one unit of a random integer is worth in each layer of a ziggurat. Written by `measure_widths.py`.\n"
    "#![allow(clippy::excessive_precision)]\n"
    + table("NORMAL", lambda layer: giving(1 << 9 | layer).standard_normal())
    + table("EXPONENTIAL", lambda layer: giving(1 << 11 | layer << 3).standard_exponential())
)
