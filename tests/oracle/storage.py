"""Writes cases as one JSON file for each function, with the elements of all arrays in one binary file."""

import json
import math
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from cases import Case, Free, Throws
from dtypes import Array, BigInt, type_of, without_halves
from inputs import PERIOD

ALIGNMENT = 8


class Encoder:
    """Turns values into JSON. Anything JSON lacks becomes an object with a `kind`."""

    def __init__(self) -> None:
        self.elements = bytearray()
        self._offsets: dict[bytes, int] = {}

    def case(self, case: Case) -> dict[str, Any]:
        tolerance = case.tolerance
        return {
            "args": self.value(list(case.args)),
            "options": {key: self.value(value) for key, value in case.options.items()},
            "expected": self.value(case.expected),
            "tolerance": [tolerance.ulp, float(tolerance.floor), tolerance.signed_zero, tolerance.any_weakness],
            "promotion": case.promotion,
        }

    def value(self, value: Any) -> Any:
        match value:
            case np.ndarray() | np.generic():
                return self._array(np.asanyarray(value))
            case list() | tuple():
                return [self.value(item) for item in value]
            case dict():
                return {"kind": "object", "entries": self.value(list(value.items()))}
            case Free():
                return self.value(value.array) | {"free": True}
            case Throws():
                return {"kind": "throws", "error": value.error}
            case BigInt():
                return {"kind": "bigint", "text": str(int(value))}
            case complex():
                return {"kind": "complex", "parts": self.value([value.real, value.imag])}
            case slice():
                return {"kind": "slice", "parts": [value.start, value.stop, value.step]}
            case float() if not math.isfinite(value):
                return {"kind": "number", "text": json.dumps(value)}
        return value

    def _array(self, array: Array) -> dict[str, Any]:
        record: dict[str, Any] = {"kind": "array", "type": type_of(array), "shape": array.shape}
        if array.size and not array.flags.writeable and 0 in array.strides:
            array = array[tuple(slice(None if stride else 1) for stride in array.strides)]
            record["base"] = array.shape
        flat = without_halves(array).ravel()
        data, period = flat.tobytes(), PERIOD * flat.itemsize
        if data[period:] == data[:-period]:
            data = data[:period]
        return record | {"offset": self._store(data), "bytes": len(data)}

    def _store(self, data: bytes) -> int:
        if data not in self._offsets:
            self._offsets[data] = len(self.elements)
            self.elements += data + bytes(-len(data) % ALIGNMENT)
        return self._offsets[data]


def write(cases: Iterable[Case], folder: Path) -> int:
    """Replaces `folder`, and returns the number of cases."""
    encoder = Encoder()
    by_name: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for case in cases:
        by_name[case.name].append(encoder.case(case))

    shutil.rmtree(folder, ignore_errors=True)
    (folder / "cases").mkdir(parents=True)
    for name, records in by_name.items():
        (folder / "cases" / f"{name}.json").write_text(json.dumps(records, separators=(",", ":"), allow_nan=False))
    (folder / "names.json").write_text(json.dumps(sorted(by_name)))
    (folder / "elements.bin").write_bytes(encoder.elements)
    return sum(map(len, by_name.values()))
