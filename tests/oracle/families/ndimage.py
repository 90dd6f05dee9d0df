"""`np.ndimage`, against SciPy's functions on seeded shapes and parameters."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from cases import RANGE_ERROR, TYPE_ERROR, Case, Options, keywords, snake_case, within
from dtypes import Array
from scipy import ndimage

ROUNDS = 32
MODES = ("reflect", "constant", "nearest", "mirror", "wrap", "grid-constant", "grid-wrap", "grid-mirror")
DTYPES = ("uint8", "uint8", "float32", "float64", "float64", "int8", "uint16", "int16", "uint32", "int32", "int64", "uint64")

draw = random.Random(7)
rng = np.random.default_rng(7)


def _shape(least: int = 1, ranks: tuple[int, ...] = (1, 2, 2, 2, 3, 4)) -> list[int]:
    rank = draw.choice(ranks)
    return [draw.randint(least, max((150, 21, 7, 4)[rank - 1], least + 1)) for _ in range(rank)]


def _image(shape: list[int], dtype: str | None = None) -> Array:
    dtype = dtype or draw.choice(DTYPES)
    return (rng.random(shape) * 250 - (0 if dtype.startswith("u") else 125)).astype(dtype)


def _some(**options: Any) -> Options:
    """Leaves about half of the options at their defaults."""
    return {key: value for key, value in options.items() if draw.random() < 0.55}


def _border() -> Options:
    return {"mode": draw.choice(MODES), **_some(cval=draw.choice([3, 7.25]))} if draw.random() < 0.9 else {}


def _output() -> Options:
    return {"output": draw.choice(["float32", "float64", "int16"])} if draw.random() < 0.2 else {}


def _origins(sizes: list[int]) -> list[int]:
    return [draw.randint(-(size // 2), (size - 1) // 2) for size in sizes]


def _axes(rank: int) -> tuple[Options, int]:
    axes = sorted(draw.sample(range(rank), draw.randint(1, rank)))
    return ({"axes": axes}, len(axes)) if draw.random() < 0.4 else ({}, rank)


def _case(name: str, args: list[Any], options: Options) -> Case:
    expected = getattr(ndimage, snake_case(name))(*args, **keywords(options))
    if isinstance(expected, tuple):
        expected = list(expected)
    is_single = getattr(expected, "dtype", None) == np.float32
    return Case(f"ndimage.{name}", args, expected, options, within(2 if is_single else 4096, floor=256))


def _filters() -> Iterator[Case]:
    image = _image(_shape())
    axes, count = _axes(image.ndim)
    sizes = [draw.randint(1, (9, 6, 3, 3)[count - 1]) for _ in range(count)]
    shared = {**_border(), **_output()}
    placed = {**shared, **axes, **_some(origin=_origins(sizes))}
    modes = {**placed, **_some(mode=draw.choices(MODES, k=count))}
    # SciPy reads out of bounds where a footprint is several times as long as a reflected axis.
    if all(size <= 2 * image.shape[axis] for size, axis in zip(sizes, axes.get("axes", range(count)), strict=True)):
        footprint = rng.random(sizes) < 0.6
        footprint.flat[-1] = True
        yield from (_case(name, [image, rng.normal(size=sizes) / 4], placed) for name in ("correlate", "convolve"))
        # In one dimension, SciPy's median ignores a footprint's holes, rounds `cval` and garbles another dtype.
        whole = {**placed, "cval": 3, "output": None} if image.ndim == 1 else placed
        yield _case("medianFilter", [image], {"size": sizes, **whole})
        for name in ("minimumFilter", "maximumFilter", "medianFilter")[: 2 + (image.ndim > 1)]:
            yield _case(name, [image], {"footprint": footprint, **placed})
    for name in ("uniformFilter", "minimumFilter", "maximumFilter"):
        yield _case(name, [image], {"size": sizes, **modes})
    sigmas = [draw.choice([0, 0.6, 1.3, 2, 5]) for _ in range(count)]
    reach = _some(truncate=2.5, radius=draw.choice([None, 2]))
    # A derivative that cancels to zero would be truncated by the sign of its rounding error.
    order = _some(order=draw.randint(0, 3)) if image.dtype.kind == "f" and "output" not in shared else {}
    smooth = image if min(image.shape) > 2 else image.astype("float64")
    if smooth is image or "output" not in shared:
        yield _case("gaussianFilter", [smooth, sigmas], {**shared, **axes, **reach, **order})
    line = {**shared, **_some(axis=draw.randrange(-image.ndim, image.ndim))}
    # A difference that wraps in 64 bits overflows in the next pass, where C leaves the result open.
    yield _case("sobel", [image.astype("uint32") if image.dtype == np.uint64 else image], line)
    yield _case("gaussianFilter1d", [image.astype("float64"), 1.7], {**line, **reach, **order, "output": None})
    line.update(_some(origin=_origins(sizes)[0]))
    yield from (_case(name, [image, rng.normal(size=sizes[0]) / 4], line) for name in ("correlate1d", "convolve1d"))
    yield from (_case(f"{name}Filter1d", [image, sizes[0]], line) for name in ("uniform", "minimum", "maximum"))


def _wide_windows() -> Iterator[Case]:
    """Sizes that take other methods, or more than one strip."""
    for dtype in ("uint8", "float32"):
        for shape, size in (([300], 61), ([40, 45], [2, 35]), ([35, 37], 33), ([25, 23], 9), ([9, 70, 3], [1, 65, 1])):
            yield _case("medianFilter", [_image(shape, dtype)], {"size": size})
        narrow, footprint = _image([5, 37, 3], dtype), rng.random((2, 4, 3)) < 0.7
        yield _case("medianFilter", [narrow], {"footprint": footprint, "origin": [0, -2, 1]})
        yield _case("convolve", [narrow, rng.random((4, 2))], {"axes": [1, 2], "origin": [1, 0]})
        yield _case("gaussianFilter", [narrow, 1], {})
        yield _case("gaussianFilter", [_image([1300, 37], dtype), 2], {})
        yield _case("uniformFilter", [_image([1300, 37], dtype)], {"size": 6})


def _interpolation() -> Iterator[Case]:
    order, border = draw.choice([0, 1, 1, 3, 3, 2, 4, 5]), _border()
    # SciPy's prefilter is not exact on a short axis that is reflected.
    is_reflected = order > 1 and border.get("mode") in ("reflect", "grid-mirror", "nearest")
    image = _image(_shape(20, (1, 2)) if is_reflected else _shape(2, (1, 2, 2, 2, 3, 3 + (order < 2))))
    rank = image.ndim
    options = {"order": order, **border, **_output(), **_some(prefilter=draw.random() < 0.7)}
    # Halves make ties, which only the exact sums of the low orders decide as SciPy's do.
    places = (lambda size: rng.integers(-8, 9, size) / 2) if order < 2 else (lambda size: rng.uniform(-4, 4, size))
    coordinates = np.stack([rng.uniform(-2.5 * length, 3.5 * length, (3, 47)) for length in image.shape])
    coordinates[:, 0] = rng.random((rank, 47)) * (np.array(image.shape)[:, None] + 1) - 1
    yield _case("mapCoordinates", [image, np.round(coordinates * 2) / 2 if order < 2 else coordinates], options)
    yield _case("shift", [image, (places(rank) * (rng.random(rank) < 0.8)).tolist()], options)
    matrix = draw.choice([np.eye(rank) + rng.normal(size=(rank, rank)) / 3, rng.uniform(0.4, 2, rank), rng.normal(size=(rank, rank + 1))])
    yield _case("affineTransform", [image, matrix], {**options, **_some(offset=places(rank).tolist(), outputShape=_shape(1, (rank,)))})
    factors = [draw.choice([0.5, 1, 1.5, 2, 0.77]) for _ in range(rank)]
    smooth, unrounded = (image, {}) if order < 2 else (image.astype("float64"), {"output": None})
    yield _case("zoom", [smooth, factors], {**options, **unrounded, **_some(gridMode=True)})
    if rank > 1:
        plane = _some(axes=draw.sample(range(rank), 2), reshape=False)
        angle = draw.choice([17.3, -201, 1000.5] + [90, -180, 270] * (order < 2))
        yield _case("rotate", [smooth, angle], {**options, **unrounded, **plane})
    if order > 1:
        filtering = {"order": order, **({"mode": border["mode"]} if border else {})}
        yield _case("splineFilter", [image], filtering)
        yield _case("splineFilter1d", [image], {**filtering, **_some(axis=0, output="float32")})


def _morphology() -> Iterator[Case]:
    shape = _shape()
    image = (rng.random(shape) < draw.choice([0.05, 0.5, 0.6, 0.95])).astype(draw.choice(["bool", "uint8", "float32"]))
    axes, count = _axes(image.ndim)
    sizes = [draw.randint(1, min(4, shape[axis])) for axis in axes.get("axes", range(count))]
    shaped = {"structure": rng.random(sizes) < 0.7, **_some(origin=_origins(sizes))} if draw.random() < 0.6 else {}
    iterations = draw.choice([2, 3, 20] + [-1, 0] * (not shaped))
    # SciPy's other method writes out of bounds for some structures.
    options = {**shaped, **axes, "bruteForce": True, **_some(iterations=iterations, mask=rng.random(shape) < 0.8, borderValue=1)}
    yield from (_case(f"binary{name}", [image], options) for name in ("Erosion", "Dilation", "Opening", "Closing"))
    links = rng.random([3] * image.ndim) < draw.choice([0.2, 0.5])
    yield _case("label", [image], {})
    yield _case("label", [image], {"structure": links | np.flip(links), **_some(output="uint16")})
    image.flat[draw.randrange(image.size)] = 0
    sampling = _some(sampling=[draw.choice([0.5, 1, 2.25]) for _ in shape])
    returned = draw.choice([{}, {"returnIndices": True}, {"returnDistances": False, "returnIndices": True}])
    yield _case("distanceTransformEdt", [image], {**sampling, **returned})


def _propagation() -> Iterator[Case]:
    """Enough iterations that only the changes are followed."""
    seed = np.zeros((45, 51, 2), bool)
    seed[20:24, 20:24] = True
    mask = rng.random(seed.shape) < 0.75
    for iterations in (-1, 19):
        for shaped in ({}, {"structure": np.array([[1, 1, 0], [0, 1, 1]]), "axes": [0, 1]}):
            options = {"iterations": iterations, "mask": mask, "bruteForce": True, **shaped}
            yield _case("binaryDilation", [seed], options)
            yield _case("binaryErosion", [~seed], {**options, "borderValue": 1})


def _refusals() -> Iterator[Case]:
    image = _image([4, 5], "float64")
    for name, args, options in (
        ("correlate", [image, np.ones(3)], {}),
        ("correlate", [image, np.ones((3, 3))], {"origin": 2}),
        ("convolve1d", [image, np.ones(0)], {}),
        ("gaussianFilter", [image, [1, 2, 3]], {}),
        ("gaussianFilter", [image, 1], {"mode": "edge"}),
        ("gaussianFilter", [image, 1e12], {}),
        ("medianFilter", [image], {"footprint": np.zeros((3, 3), bool)}),
        ("mapCoordinates", [image, np.ones((3, 2))], {}),
        ("affineTransform", [image, np.ones((3, 3))], {}),
        ("zoom", [image, 2], {"order": 6}),
        ("rotate", [image, 5], {"axes": [0]}),
        ("label", [image], {"structure": np.triu(np.ones((3, 3)))}),
        ("binaryDilation", [image], {"mask": np.ones(5)}),
        ("distanceTransformEdt", [image], {"returnDistances": False}),
    ):
        yield Case(f"ndimage.{name}", args, RANGE_ERROR, options)
    yield Case("ndimage.medianFilter", [image], TYPE_ERROR)
    yield Case("ndimage.sobel", [image + 1j], TYPE_ERROR)


def cases() -> Iterator[Case]:
    for _ in range(ROUNDS):
        for family in (_filters, _interpolation, _morphology):
            yield from family()
    yield from _wide_windows()
    yield from _propagation()
    yield from (_case("generateBinaryStructure", [rank, most], {}) for rank in range(5) for most in range(4))
    yield from _refusals()
