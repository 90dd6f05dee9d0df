"""Makes the cases of an elementwise function from one table row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cases import EXACT, TYPE_ERROR, Case, Options, Rule, Tolerance, as_type, in_numpy, outcome, within
from dtypes import TYPES, is_complex, promoted, same, typed, widened, without_halves
from inputs import Pool, awkward, sample, sweep

# The promised 4 ULP, and one more for a reference that is itself a float64. `accuracy.py` holds them to 4.
ELEMENTARY = Tolerance(5)
COMPLEX = within(16)


@dataclass(frozen=True)
class Row:
    """Functions that share their rules. Where NumPy raises for a dtype, numlane must throw."""

    names: str
    operand_type: Rule = same
    result_type: Rule = same
    tolerance: Tolerance = EXACT
    # Takes the place of NumPy's function of the same name.
    reference: Callable[..., Any] | None = None
    types: Sequence[str] = TYPES
    pool: Pool = awkward
    real_only: bool = False
    complex_tolerance: Tolerance = COMPLEX

    def cases(self, operands: Sequence[Any], options: Options | None = None) -> Iterator[Case]:
        options = options or {}
        parameters = {key: value for key, value in options.items() if key != "dtype"}
        working = options.get("dtype") or self.operand_type(promoted(*operands))
        tolerance = self.complex_tolerance if is_complex(working) else self.tolerance
        prepare = widened if tolerance.ulp else without_halves
        prepared = [prepare(typed(operand, working)) for operand in operands]
        for name in self.names.split():
            refused = self.real_only and is_complex(working)
            values = TYPE_ERROR if refused else outcome(self.reference or in_numpy(name), *prepared, **parameters)
            yield Case(name, operands, as_type(values, self.result_type(working)), options, tolerance)

    def swept(self, arity: int = 1) -> Iterator[Case]:
        for name, shape in sweep(self.types):
            yield from self.cases([sample(name, shape, self.pool, salt) for salt in range(arity)])


def types_except(*names: str) -> tuple[str, ...]:
    return tuple(name for name in TYPES if name not in names)
