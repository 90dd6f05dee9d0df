"""What a case is, and how one is made from a call to NumPy."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
from dtypes import promoted, strong, typed

Options = dict[str, Any]
Rule = Callable[[str], str]


@dataclass(frozen=True)
class Tolerance:
    """How far a float may be from the expected one. Integers and bools are always compared exactly."""

    ulp: float = 0
    # ULPs are those of the expected value or of `floor`, whichever is larger: for results that cancel.
    floor: float = 0
    signed_zero: bool = True
    # Where the contract does not say whether the result is weak.
    any_weakness: bool = False


EXACT = Tolerance()
EQUAL = Tolerance(signed_zero=False)


def within(ulp: float, floor: float = 0) -> Tolerance:
    return Tolerance(ulp, floor, signed_zero=False)


@dataclass(frozen=True)
class Throws:
    error: str


TYPE_ERROR = Throws("TypeError")
RANGE_ERROR = Throws("RangeError")
# Either of them, for input that is as much a wrong type as a wrong value.
REFUSAL = Throws("Refusal")


@dataclass(frozen=True)
class Free:
    """One of several right results. Its type and shape are compared, and the function's verifier judges its values."""

    array: Any


@dataclass(frozen=True)
class Case:
    """One call. `options` holds the optional parameters, which the tests pass both by name and by position."""

    name: str
    args: Sequence[Any]
    expected: Any
    options: Options = field(default_factory=dict)
    tolerance: Tolerance = EXACT
    promotion: str = "all"


def outcome(compute: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """What `compute` returns, or the JavaScript error that stands for what it raises."""
    try:
        return compute(*args, **options)
    except TypeError:
        return TYPE_ERROR
    except (ValueError, IndexError, ZeroDivisionError):
        return RANGE_ERROR


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]|(?<=atleast)\d", lambda match: "_" + match[0].lower(), name)


def in_numpy(name: str) -> Callable[..., Any]:
    found: Any = reduce(getattr, snake_case(name).split("."), np)
    return found


def keywords(options: Options) -> Options:
    return {snake_case(key): value for key, value in options.items()}


def as_type(result: Any, name: str) -> Any:
    """Gives a type to an array or to each array of a list. Errors and plain booleans pass through."""
    if isinstance(result, (Throws, bool)):
        return result
    if isinstance(result, (list, tuple)):
        return [as_type(item, name) for item in result]
    return typed(result, name)


def numpy_case(
    name: str,
    args: Sequence[Any],
    options: Options | None = None,
    *,
    result: str | None = None,
    reference: Callable[..., Any] | None = None,
    tolerance: Tolerance = EXACT,
) -> Case:
    """Calls NumPy's function of the same name, or `reference`. The result has the first argument's type by default."""
    options = options or {}
    values = outcome(reference or in_numpy(name), *args, **keywords(options))
    if options.get("dtype"):
        result = strong(options["dtype"])
    return Case(name, args, as_type(values, result or promoted(args[0])), options, tolerance)
