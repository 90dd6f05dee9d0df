"""Formulas: `evaluate` is given the same text as Python. A case's arguments are the text, the names and their values."""

import ast
import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from cases import REFUSAL, Case, Tolerance
from formula_lines import LINES

Variables = dict[str, Any]


def in_python(text: str, variables: Variables) -> Any:
    """The value of the last line, run on copies of the variables."""
    scope = {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in variables.items()}
    scope |= {"np": np, "math": math}
    *statements, last = ast.parse(text).body
    assert isinstance(last, ast.Expr)
    exec(compile(ast.Module(statements, []), "formula", "exec"), scope)
    return eval(compile(ast.Expression(last.value), "formula", "eval"), scope)


def as_result(value: Any) -> Any:
    if isinstance(value, tuple) and any(isinstance(item, (np.ndarray, np.generic)) for item in value):
        return [as_result(item) for item in value]
    array = np.asarray(value)
    return array.astype(float) if array.dtype == object else array


def case(text: str, variables: Variables, expected: Any, tolerance: Tolerance) -> Case:
    names = sorted({node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)} & set(variables))
    return Case("evaluate", [text, names, *(variables[name] for name in names)], expected, tolerance=tolerance)


class RandomFormulas:
    """Writes operators side by side with few brackets, so that the two parsers must agree on precedence."""

    def __init__(self, seed: int, atoms: Sequence[str], symbols: Sequence[str], wrappers: Sequence[str]) -> None:
        self.random = random.Random(seed)
        self.atoms, self.symbols, self.wrappers = atoms, symbols, wrappers

    def operand(self, depth: int) -> str:
        if depth == 0 or self.random.random() < 0.5:
            return self.random.choice(self.atoms)
        wrapper = self.random.choice(self.wrappers)
        parts = (self.chain(depth - 1) for _ in range(wrapper.count("{}")))
        return wrapper.format(*parts)

    def chain(self, depth: int) -> str:
        text = self.operand(depth)
        for _ in range(self.random.randrange(depth + 2)):
            text += f" {self.random.choice(self.symbols)} {self.operand(depth)}"
        return text


ARITHMETIC = ["+", "-", "*", "/", "//", "%"]
BITS = ["&", "|", "^"]
SIGNS = ["({})", "-{}", "+{}", "({}) ** 2", "-({}) ** 2", "abs({})"]
FLOATS = ["2", "3", "7", "2.0", "0.5", ".25", "1e1", "k", "x", "y", "x[::-1]", "y[1]", "x[:, None]", "y[-1:]"]
ARRAY_WRAPPERS = [*SIGNS, "np.where(x > {}, {}, y)", "np.maximum(x, {})", "(x + {}).max(axis=0)", "(y * {}).T"]
INTEGERS = ["1", "2", "3", "0x1f", "100", "i", "j", "i[::-1]", "j[2]", "i[:, None]", "i << 2", "j >> 1"]

EXACT = Tolerance(signed_zero=False, any_weakness=True)
CLOSE = Tolerance(ulp=64, floor=1, signed_zero=False, any_weakness=True)


def generators() -> Iterator[tuple[RandomFormulas, Variables, Tolerance]]:
    """Arrays of one dtype meet Python's numbers. Between dtypes, promotion is not NumPy's."""
    atoms = ["0", "1", "2", "3", "7", "1_000", "2.0", "0.5", "1e-1", "True", "False", "2 ** 70", "2 ** -2", "5 >> 1"]
    symbols = [*ARITHMETIC, *ARITHMETIC, *BITS, "<", "<=", "==", "!=", ">", "and", "or"]
    wrappers = [*SIGNS, "~{}", "(not {})", "({} if {} else {})", "int({})", "round({})", "max({}, {})", "min([{}, {}])"]
    yield RandomFormulas(1, atoms, symbols, wrappers), {}, EXACT
    yield RandomFormulas(2, ["1j", "2", "0.5", "3J", "(1 + 2j)"], ["+", "-", "*", "/"], SIGNS), {}, CLOSE
    for seed, dtype in enumerate(["float64", "float32"], 3):
        variables = {"x": np.array([1.5, -2, 3, 0.25], dtype), "y": np.array([4, 0.5, -1, 6], dtype), "k": 0.75}
        yield RandomFormulas(seed, FLOATS, ARITHMETIC, ARRAY_WRAPPERS), variables, EXACT
    for seed, dtype in enumerate(["uint8", "int16", "int64"], 5):
        variables = {"i": np.array([200, 100, 3, 7], dtype), "j": np.array([5, 255, 90, 1], dtype)}
        symbols = ["+", "-", "*", "+", "*", *BITS]
        wrappers = ["({})", "~{}", "-i * {}", "({}) // 3", "({}) % 7", "({}) ** 2", "np.where(i > 50, j, j & {} & 7)"]
        yield RandomFormulas(seed, INTEGERS, symbols, wrappers), variables, EXACT
        yield RandomFormulas(seed, ["i", "j", "2", "2.0", "0.5"], ["+", "-", "*", "/"], ["({})"]), variables, EXACT


def random_cases() -> Iterator[Case]:
    for formulas, variables, tolerance in generators():
        for _ in range(100 if variables else 300):
            text = formulas.chain(2)
            try:
                expected = as_result(in_python(text, variables))
            except (TypeError, ValueError, ArithmeticError):
                expected = REFUSAL
            yield case(text, variables, expected, tolerance)


def pasted_cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    variables = {
        "x": rng.normal(size=7),
        "y": rng.normal(size=7),
        "t": np.linspace(0, 1, 7),
        "u": rng.normal(size=3001),
        "A": rng.normal(size=(3, 3)) + 3 * np.eye(3),
        "G": rng.normal(size=(40, 30)),
        "v": rng.normal(size=3),
        "f": rng.normal(size=7).astype("float32"),
        "z": rng.normal(size=4) + 1j * rng.normal(size=4),
        "p": np.array([200, 100, 0, 255], "uint8"),
        "idx": np.array([0, 2, 2, 5]),
        "k": 0.25,
        "n": 3,
    }
    for text in LINES:
        yield case(text, variables, as_result(in_python(text, variables)), CLOSE)


def cases() -> Iterator[Case]:
    yield from random_cases()
    yield from pasted_cases()
