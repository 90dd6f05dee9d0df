"""`np.image.resize`, against TensorFlow's definitions as matrices. tests/oracle/pytorch/resizing.py has PyTorch's."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from cases import RANGE_ERROR, TYPE_ERROR, Case, numpy_case, within
from dtypes import Array


def _matrix(old: int, new: int, method: str, antialias: bool) -> Array:
    step, starts, cells = old / new, np.arange(new)[:, None], np.arange(old)
    if method == "nearest":
        weights = 1.0 * (cells == (2 * starts + 1) * old // (2 * new))
    elif method == "area":
        weights = np.maximum(np.minimum(cells + 1, (starts + 1) * step) - np.maximum(cells, starts * step), 0)
    else:
        x = (cells + 0.5 - (starts + 0.5) * step) / (max(step, 1) if antialias else 1)
        radius = int(method[-1]) if method.startswith("lanczos") else 1
        weights = (np.sinc(x) * np.sinc(x / radius) if radius > 1 else 1 - abs(x)) * (abs(x) < radius)
    return weights / weights.sum(axis=1, keepdims=True)


def resize(images: Array, size: list[int], method: str = "bilinear", antialias: bool = True, has_alpha: bool = False) -> Array:
    down, across = (_matrix(old, new, method, antialias) for old, new in zip(images.shape[-3:], size, strict=False))
    pixels = images.astype("float64")
    if has_alpha:
        pixels[..., :3] *= pixels[..., 3:]
    result = np.einsum("ay,bx,...yxc->...abc", down, across, pixels, optimize=True)
    if has_alpha:
        result[..., :3] /= result[..., 3:]
    return np.clip(np.round(result), 0, 65535) if images.dtype == np.uint16 else result


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(3)
    shapes = (((13, 17, 3), [5, 7]), ((2, 6, 5, 1), [11, 9]), ((83, 4, 6), [3, 4]), ((2, 2, 7, 9, 4), [7, 1]))
    for method, (shape, size), antialias in product(("bilinear", "lanczos3", "lanczos5", "area", "nearest"), shapes, (True, False)):
        for dtype in ("float32", "float64", *["uint16"] * (method in ("lanczos3", "nearest"))):
            image = (rng.random(shape) * 65535).astype(dtype)
            options = {"method": method, "antialias": antialias}
            yield numpy_case("image.resize", [image, size], options, reference=resize, tolerance=within(64, floor=65535))
    rgba = rng.random((9, 11, 4))
    yield numpy_case("image.resize", [rgba, [4, 13]], {"hasAlpha": True}, reference=resize, tolerance=within(64, floor=1))
    yield Case("image.resize", [rgba, [5, 100]], resize(rgba, [5, 6]), {"preserveAspectRatio": True}, within(64, floor=1))
    yield from (Case("image.resize", [rgba, size], RANGE_ERROR) for size in ([4], [0, 4], [4, 4, 4], [2**30, 1]))
    yield Case("image.resize", [rgba[..., :3], [4, 4]], RANGE_ERROR, {"hasAlpha": True})
    yield Case("image.resize", [rgba > 0.5, [4, 4]], TYPE_ERROR)
