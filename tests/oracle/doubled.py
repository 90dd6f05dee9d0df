"""Makes a case by calling NumPy in double precision, and giving the results the types that numlane's rules say."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from cases import Case, Free, Options, Rule, Throws, Tolerance, as_type, in_numpy, keywords, outcome
from dtypes import Array, is_complex, is_inexact, promoted, same, strong, type_of

# A type, or a rule that gives one from the promoted type of the arrays among the arguments.
ResultType = str | Rule


def doubled(value: Any) -> Any:
    """A copy with its floats in double precision, which NumPy is free to write to."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(doubled, value))
    if not isinstance(value, np.ndarray):
        return value
    name = type_of(value)
    return np.array(value, "complex128" if is_complex(name) else "float64" if is_inexact(name) else None)


def _arrays_in(value: Any) -> Iterator[Array]:
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from _arrays_in(item)
    elif isinstance(value, (np.ndarray, np.generic)):
        yield np.asanyarray(value)


def _magnitude(values: Any) -> float:
    floats = [np.abs(array) for array in _arrays_in(values) if array.dtype.kind in "fc"]
    return max((float(np.max(x, initial=0, where=np.isfinite(x))) for x in floats), default=0)


def case(
    name: str,
    args: Sequence[Any],
    options: Options | None = None,
    *,
    result: ResultType | Sequence[ResultType] = same,
    reference: Callable[..., Any] | None = None,
    ulp: float = 0,
    floor: float = 0,
    any_weakness: bool = False,
    free: bool | Sequence[int] = False,
) -> Case:
    """
    `result` may list a type for each of several results, and `free` the places of those that a verifier judges.
    ULPs are those of the largest value in the results, or of `floor` if that is larger.
    """
    options = options or {}
    given = {key: doubled(value) for key, value in keywords(options).items()}
    values = outcome(reference or in_numpy(name), *doubled(list(args)), **given)
    if isinstance(values, Throws):
        return Case(name, args, values, options)

    def typed_result(value: Any, rule: ResultType, is_free: bool) -> Any:
        type_name = rule if isinstance(rule, str) else rule(promoted(*(list(_arrays_in(args)) or args[:1])))
        converted = as_type(value, strong(options["dtype"]) if options.get("dtype") else type_name)
        return Free(converted) if is_free else converted

    if isinstance(result, str) or callable(result):
        expected = typed_result(values, result, free is True)
    else:
        places = () if isinstance(free, bool) else free
        expected = [typed_result(*pair, i in places) for i, pair in enumerate(zip(values, result, strict=True))]
    tolerance = Tolerance(ulp, max(floor, _magnitude(values)) if ulp else 0, False, any_weakness)
    return Case(name, args, expected, options, tolerance)


def in_place(name: str) -> Callable[..., Array]:
    """NumPy's function of that name, made to return the array that it writes to."""

    def reference(target: Array, *args: Any, **options: Any) -> Array:
        in_numpy(name)(target, *args, **options)
        return target

    return reference
