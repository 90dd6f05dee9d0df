"""Files as NumPy writes and reads them. Bytes are `uint8` arrays, and an object of arrays is a list of pairs."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import scipy.sparse
from cases import TYPE_ERROR, Case, Options, Throws, keywords, outcome
from dtypes import INTEGERS, STRONG, Array, is_complex, typed
from inputs import MEDIUM, SMALL, edges, sample, seeded

NUMPYS = tuple(name for name in STRONG if name != "bfloat16")
SHAPES = (SMALL, (), (1,), (0,), (2, 0, 3))


def written(write: Callable[..., Any], *args: Any, **options: Any) -> Array:
    file = io.BytesIO()
    write(file, *args, **options)
    return np.frombuffer(file.getvalue(), "uint8")


def npy() -> Iterator[Case]:
    for name, shape in (*product(NUMPYS, SHAPES), ("float32", MEDIUM), ("int8", (1,) * 31), ("uint8", (12_345,))):
        array = sample(name, shape)
        yield Case("save", [array], written(np.save, array))
        for order, layout in product("<>", "CF"):
            stored = np.array(array, array.dtype.newbyteorder(order), order=layout)
            yield Case("load", [written(np.save, stored)], array)
    array = sample("int16", SMALL)
    for version in ((1, 0), (2, 0), (3, 0)):
        yield Case("load", [written(np.lib.format.write_array, array, version)], array)
    for dtype in ("M8[D]", ">M8[ns]", "m8[15s]", "m8"):
        times = np.array([-5, 0, 19_000, "NaT"], dtype)
        yield Case("load", [written(np.save, times)], times.astype("int64"))
    for refused in (np.array([{}]), np.zeros(2, "i4, f8"), np.zeros(2, "V2")):
        yield Case("load", [written(np.save, refused)], TYPE_ERROR)
    words = np.array([["a", "größe", ""], ["\U0001f600", "x y ", "a\0b"]])
    for strings in (words, np.asfortranarray(words, ">U7"), words[0, 1], words[:0], np.array([b"csr", b""])):
        yield Case("load", [written(np.save, strings)], np.asarray(strings).astype(str).tolist())
    yield Case("save", [sample("bfloat16", (2,))], TYPE_ERROR)


def rezipped(file: io.BytesIO, **arrays: Array) -> None:
    """As a file manager packs a folder."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"results"
        archive.mkdir("__MACOSX")
        archive.writestr("notes.txt", "none")
        for name, array in arrays.items():
            archive.writestr(f"{name}.npy", written(np.save, array).tobytes())
            archive.writestr(f"__MACOSX/._{name}.npy", b"\0\5\26\7")


def npz() -> Iterator[Case]:
    groups = (
        {name: sample(name, SMALL) for name in NUMPYS},
        {"__proto__": sample("int8", ()), "größe": sample("bool", (0, 2)), "a/b.npy": sample("float64", MEDIUM)},
        {"swapped": np.asfortranarray(sample("float32", MEDIUM), ">f4"), "deep": sample("int8", (1,) * 32)},
        {"zeros": np.zeros(300_000, "uint8")},
    )
    for arrays, write in (*product(groups, (np.savez, np.savez_compressed, rezipped)), ({}, np.savez)):
        expected = [[name, typed(array, array.dtype.name)] for name, array in arrays.items()]
        yield Case("load", [written(write, **arrays)], expected)
    matrix = scipy.sparse.csr_array(np.eye(3))
    file = written(scipy.sparse.save_npz, matrix)
    members = np.load(io.BytesIO(file.tobytes())).items()
    yield Case("load", [file], [[name, "csr" if name == "format" else typed(a, a.dtype.name)] for name, a in members])


def safetensors() -> Iterator[Case]:
    """By the format's description: widest dtypes first, and a header padded with spaces to eight bytes."""
    names = [name for name in STRONG if name != "complex128"]
    for shape in (*SHAPES, (40, 30)):
        arrays = sorted((sample(name, shape) for name in names), key=lambda array: -array.itemsize)
        header, start = {}, 0
        for array in arrays:
            name = array.dtype.name
            code = {"bool": "BOOL", "bfloat16": "BF16"}.get(name, f"{name[0].upper()}{8 * array.itemsize}")
            header[f"é.{name}"] = {"dtype": code, "shape": shape, "data_offsets": [start, start := start + array.nbytes]}
        text = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
        text += b" " * (-len(text) % 8)
        file = np.frombuffer(b"".join([len(text).to_bytes(8, "little"), text, *(a.tobytes() for a in arrays)]), "uint8")
        pairs = [list(pair) for pair in zip(header, arrays, strict=True)]
        yield Case("loadSafetensors", [file], pairs)
        yield Case("saveSafetensors", [pairs], file)


def saved_text(array: Array, options: Options) -> Any:
    text = io.StringIO()
    refusal = outcome(np.savetxt, text, array, **options)
    return refusal if isinstance(refusal, Throws) else text.getvalue()


def scattered(name: str) -> Array:
    """Magnitudes from tiny to huge, and values whose rounding is a tie or carries."""
    rng = seeded("scattered")
    spread = rng.normal(size=120) * 10.0 ** rng.integers(-25, 25, 120)
    awkward = [0.125, 2.5, 9.5, 0.99999995, 999_999.5, 1e-4, 1e-5, 1e5, 1e6, 1e15, 1e16, 1e22, 5e-324, 1.7e308]
    return typed([*spread, *awkward, *edges(name)], name)


def savetxt() -> Iterator[Case]:
    def case(array: Array, **options: Any) -> Case:
        return Case("savetxt", [array], saved_text(array, options), options)

    for name, shape in product(NUMPYS, ((3, 4), (5,), (0,), (0, 2), (), (1, 1, 1))):
        yield case(sample(name, shape))
    floats = "%.18e %e %.0e %#.0e %.25E %f %.0f %.3f %#.0F %.30f %g %.0g %.3G %#.4g %.17g %s %12s %-12.3s| %+.2f"
    for fmt, name in product((*floats.split(), "% .1e", "%012.3f", "%-+9.2g|"), ("float64", "float32")):
        yield case(scattered(name), fmt=fmt)
    for fmt, name in product("%d %i %5d %-5d| %+05d %.4d %ld %s %x %#X %#o %.1f".split(), ("int8", "int64", "uint64")):
        yield case(edges(name), fmt=fmt)
    yield from (case(edges("bool"), fmt=fmt) for fmt in ("%d", "%s", "%.1f"))
    yield from (case(typed(values, "float64"), fmt="%d") for values in ([-0.5, -2.7, 2.7, 1e20], [np.nan]))
    table = sample("float64", (4, 3))
    for fmt in (["%d", "%.2f", "%.1e"], "a=%.1f; %g, %g", "%g %g", "none", "%q"):
        yield case(table, fmt=fmt, delimiter=",")
    yield case(table, delimiter=" → ", newline="\r\n", header="x\ny", footer="end")
    yield case(table, header="a b c", comments="")
    for fmt in ("%.2f", ["%.1f%+.1fj"] * 2, "%g %g, %g %g"):
        yield case(sample("complex128", (3, 2)), fmt=fmt)
    yield case(sample("float32", MEDIUM), fmt="%.9g", delimiter="\t")


def loadtxt() -> Iterator[Case]:
    def case(text: str, **options: Any) -> Case:
        return Case("loadtxt", [text], outcome(np.loadtxt, io.StringIO(text), **keywords(options)), options)

    for name in NUMPYS:
        fmt = "%d" if name in ("bool", *INTEGERS) else "%.18e"
        yield case(saved_text(sample(name, (6, 4)), {"fmt": fmt}), dtype=name)
        if not is_complex(name):
            yield case(saved_text(edges(name), {"fmt": fmt}), dtype=name)
    yield from (case(saved_text(scattered("float64"), {"fmt": fmt})) for fmt in ("%.18e", "%s", "%.40f", "%.3g"))
    yield case(saved_text(sample("float64", MEDIUM), {"delimiter": ","}), delimiter=",")
    for text, ndmin, unpack in product(("1 2 3\n4 5 6", "1 2 3", "1\n2", "7", "", "# none\n"), (0, 1, 2), (False, True)):
        yield case(text, ndmin=ndmin, unpack=unpack)
    table = "# note\n1 2 3 # more\n\n  4\t5   6\n7 8 9\n"
    yield from (case(table, usecols=columns) for columns in (1, -1, [2, 0], [0, 0, -2], [3], [-4]))
    yield from (case(table, skiprows=skipped, maxRows=most) for skipped, most in product((0, 2, 9), (None, 1, 2)))
    yield case("+1 -.5 5. 1E3 -0 NaN -inf Infinity 1e999 1e-999")
    yield case("1 2j -3+4j (5-6e1j) (1+-2j) nan+infj", dtype="complex128")
    yield case("% a\n1 2 // b\n3 4", comments=["%", "//"])
    yield case("1#2\n3#4", comments=None, delimiter="#")
    yield case("1e2e3\n4e5e6", delimiter="e")
    yield case("'a,b',1,'2'\n'c''d',3,'4'", delimiter=",", quotechar="'", usecols=[1, 2])
    yield case("a 1\nb 2 extra", usecols=1)
    yield case("1\t\t2\n3 \t4", delimiter=None)
    for text, dtype in (("1 2\n3", "float64"), ("1\n2 3", "float64"), ("1\n2x", "float64"), ("1\n1e", "float64")):
        yield case(text, dtype=dtype)
    for text, dtype in (("256", "uint8"), ("-1", "uint64"), ("1.5", "int32"), (str(2**63), "int64"), ("nan", "int8")):
        yield case(text, dtype=dtype)


def pixels() -> Iterator[Case]:
    names = [name for name in STRONG if not is_complex(name)]
    for name, shape in product(names, ((5, 7), (5, 7, 3), (5, 7, 4), (41, 39), (41, 39, 3))):
        values = seeded("pixels", name, shape).integers(-80, 640, shape) / 2
        image = typed(values, name) if name != "bool" else values > 99
        image.flat[: len(edges(name))] = edges(name)
        levels = np.rint(np.nan_to_num(image.astype("float64")) * (255 if name == "bool" else 1)).clip(0, 255)
        rgba = np.full((*shape[:2], 4), 255, "uint8")
        rgba[..., : 4 if shape[2:] == (4,) else 3] = np.atleast_3d(levels)
        yield Case("toImageData", [image], rgba)


def cases() -> Iterator[Case]:
    for family in (npy, npz, safetensors, savetxt, loadtxt, pixels):
        yield from family()
