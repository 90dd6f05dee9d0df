"""`np.image.resize`, against `interpolate` on seeded sizes."""

import random
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn import functional

# Without antialiasing, PyTorch's bicubic has another kernel than TensorFlow's.
METHODS = (("bilinear", True), ("bicubic", True), ("bilinear", False), ("nearest", False))


def cases() -> Iterator[dict[str, Any]]:
    random.seed(5)
    torch.manual_seed(5)
    for _ in range(12):
        for method, antialias in METHODS:
            shape = [random.randint(1, 2), random.randint(2, 41), random.randint(2, 23), random.randint(1, 5)]
            size = [random.randint(2, 25), random.randint(2, 25)]
            # PyTorch finds the nearest pixel in float32, which is exact for these sizes.
            if method == "nearest":
                size = [1 << random.randint(1, 4) for _ in size]
            pixels = torch.randint(0, 256, shape)
            mode = "nearest-exact" if method == "nearest" else method
            resized = functional.interpolate(pixels.double().permute(0, 3, 1, 2), size, mode=mode, antialias=antialias)
            yield {
                "name": f"{method}{', antialiased' * antialias}",
                "pixels": pixels.tolist(),
                "size": size,
                "options": {"method": method, "antialias": antialias},
                "expected": resized.permute(0, 2, 3, 1).tolist(),
            }
