"""Writes the expected values of the JavaScript tests, from NumPy and SciPy, to `generated/`.

Every module in `families/` has a `cases()` that yields `Case`s; a new module is picked up by being there.
Name some families on the command line to write only theirs.
"""

import importlib
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from cases import Case
from storage import write

HERE = Path(__file__).parent


def all_cases() -> Iterator[Case]:
    for family in sys.argv[1:] or [module.name for module in pkgutil.iter_modules([str(HERE / "families")])]:
        yield from importlib.import_module(f"families.{family}").cases()


def main() -> None:
    # Overflow, NaN and empty means are among the cases, and NumPy warns of each.
    warnings.simplefilter("ignore")
    with np.errstate(all="ignore"):
        count = write(all_cases(), HERE / "generated")
    print(f"Wrote {count} cases from NumPy {np.__version__}")


if __name__ == "__main__":
    main()
