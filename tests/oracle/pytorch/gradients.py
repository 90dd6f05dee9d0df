"""First and second derivatives through complex numbers, transforms and decompositions.

tests/js/pytorch-gradients.test.js has the same loss, and the same ways to hide the phases of vectors.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor, fft, linalg

REAL, COMPLEX = torch.float64, torch.complex128
Case = dict[str, Any]

ANALYTIC = """square reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh
arcsinh arccosh arctanh sinc negative"""
UNARY = {
    **{name: getattr(torch, name) for name in f"{ANALYTIC} abs angle conj real imag sum mean prod".split()},
    **{name: partial(getattr(torch, name), correction=0) for name in ("var", "std")},
    **{name: lambda x, name=name: getattr(x.ravel(), name)(0) for name in ("cumsum", "cumprod", "logsumexp")},
    "sign": torch.sgn,
    "cov": torch.cov,
}
BINARY = {
    **{name: getattr(torch, name) for name in ("add", "subtract", "multiply", "divide", "matmul", "kron")},
    "power": torch.pow,
    "cross": linalg.cross,
    "vecdot": linalg.vecdot,
    "linalg.solve": linalg.solve,
}
MATRICES = ((3, 3), (4, 2), (2, 4), (2, 3, 2), (1, 3), (3, 1))


def _random(shape: Sequence[int], dtype: torch.dtype) -> Tensor:
    return torch.randn(shape, dtype=dtype)


def _loss(results: Tensor | Sequence[Tensor]) -> Tensor:
    total = torch.zeros((), dtype=REAL)
    for k, y in enumerate([results] if isinstance(results, Tensor) else results):
        angles = torch.arange(y.numel(), dtype=REAL).reshape(y.shape) + k
        for part, weights in [(y.real, angles.cos()), *([(y.imag, angles.sin())] if y.is_complex() else [])]:
            total = total + (part * weights + 0.1 * part.square()).sum()
    return total


def _written(x: Tensor) -> dict[str, Any]:
    parts = torch.view_as_real(x.resolve_conj()) if x.is_complex() else x
    return {"dtype": str(x.dtype).removeprefix("torch."), "shape": list(x.shape), "parts": parts.ravel().tolist()}


def case_of(name: str, fn: Callable[..., Any], args: Sequence[Tensor], options: Any = None, twice: bool = True) -> Case:
    leaves = [arg.clone().requires_grad_() for arg in args]
    orders = [torch.autograd.grad(_loss(fn(*leaves)), leaves, create_graph=True)]
    if twice:
        orders.append(torch.autograd.grad(_loss(orders[0]), leaves))
    expected = [list(map(_written, gradients)) for gradients in orders]
    case = {"name": name, "args": list(map(_written, args)), "options": options or {}, "expected": expected}
    return {**case, "value": _written(fn(*args))} if name.startswith("nn.") else case


def _complex_numbers() -> Iterator[Case]:
    for name, fn in UNARY.items():
        yield case_of(name, fn, [2 * _random((2, 4), COMPLEX)])
    for name in ("abs", "angle", "sign"):
        yield case_of(name, UNARY[name], [torch.tensor([0, 1j, -2], dtype=COMPLEX)], twice=False)
    for (name, fn), dtypes in product(BINARY.items(), [(COMPLEX, COMPLEX), (REAL, COMPLEX), (COMPLEX, REAL)]):
        args = [_random((3, 3), dtype) for dtype in dtypes]
        yield case_of(name, lambda a, b: fn(a.to(COMPLEX), b.to(COMPLEX)), args)


def _transform(name: str, shape: Sequence[int], **options: Any) -> Iterator[Case]:
    """PyTorch cannot differentiate `irfft` of real numbers, so they are converted first."""
    takes = REAL if name.startswith(("rfft", "ihfft")) else COMPLEX
    for dtype in (REAL,) if takes == REAL else (REAL, COMPLEX):
        call = lambda x: getattr(fft, name)(x.to(takes), *options.values())
        yield case_of(f"fft.{name}", call, [_random(shape, dtype)], options)


def _transforms() -> Iterator[Case]:
    names, norms = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"), ("backward", "ortho", "forward")
    for name, n, axis, norm in product(names, (None, 1, 2, 3, 9, 12), (0, 1), norms):
        yield from _transform(name, (4, 3), n=n, axis=axis, norm=norm)
    for name, rank, s in product(names[:4], "2n", (None, [2, 5], [5, 2])):
        yield from _transform(name + rank, (2, 3, 4), s=s)


def _eigh(a: Tensor, UPLO: str) -> Sequence[Tensor]:
    values, vectors = linalg.eigh(a, UPLO)
    return values, vectors * vectors[..., :1, :].conj()


def _svd(a: Tensor, full: bool) -> Sequence[Tensor]:
    u, s, vh = linalg.svd(a, full)
    u, vh = u[..., : s.shape[-1]], vh[..., : s.shape[-1], :]
    return u * u[..., :1, :].conj(), s, vh * u[..., :1, :].mT


def _qr(a: Tensor) -> Sequence[Tensor]:
    q, r = linalg.qr(a)
    signs = r.diagonal(0, -2, -1).real.sign()
    return q * signs[..., None, :], r * signs[..., None]


def _lstsq(a: Tensor, b: Tensor) -> Sequence[Tensor]:
    """PyTorch differentiates only the solution, so the other results are composed."""
    x = linalg.lstsq(a, b, driver="gelsd").solution
    has_residuals = linalg.matrix_rank(a) == a.shape[1] < a.shape[0]
    return x, (a @ x - b).abs().square().sum(0) if has_residuals else torch.zeros(0), linalg.svdvals(a)


def _cholesky(a: torch.Tensor, upper: bool) -> torch.Tensor:
    """As a function of the triangle that is read, where PyTorch takes the whole matrix to be Hermitian."""
    beside = a.triu(1) if upper else a.tril(-1)
    return linalg.cholesky(beside + beside.mH + torch.diag_embed(a.diagonal(dim1=-2, dim2=-1).real), upper=upper)


def _square_matrices(dtype: torch.dtype) -> Iterator[Case]:
    for shape in ((3, 3), (2, 3, 3), (1, 1)):
        a = _random(shape, dtype)
        definite = a @ a.mH + torch.eye(shape[-1])
        for name in ("inv", "det", "slogdet"):
            yield case_of(f"linalg.{name}", getattr(linalg, name), [a])
        for upper in (False, True):
            cholesky = partial(_cholesky, upper=upper)
            yield case_of("linalg.cholesky", cholesky, [definite], {"upper": upper})
        for UPLO in "LU":
            yield case_of("linalg.eigh", partial(_eigh, UPLO=UPLO), [definite], {"UPLO": UPLO})
            yield case_of("linalg.eigvalsh", partial(linalg.eigvalsh, UPLO=UPLO), [definite], {"UPLO": UPLO})


def _any_matrices(dtype: torch.dtype) -> Iterator[Case]:
    for shape in MATRICES:
        a = _random(shape, dtype)
        for name in ("svdvals", "pinv", "cond"):
            yield case_of(f"linalg.{name}", getattr(linalg, name), [a])
        yield case_of("linalg.qr", _qr, [a])
        yield case_of("linalg.qr", lambda m: _qr(m)[1], [a], {"mode": "r"})
        for full in (False, True):
            yield case_of("linalg.svd", partial(_svd, full=full), [a], {"fullMatrices": full})
        for order in (2, -2, "nuc", "fro", 1):
            yield case_of("linalg.matrixNorm", partial(linalg.matrix_norm, ord=order), [a], {"ord": order})
        for order in (2, 3, 1, 0.5):
            yield case_of("linalg.vectorNorm", partial(linalg.vector_norm, ord=order), [a], {"ord": order})
        for sides in (1, 3) if len(shape) == 2 else ():
            yield case_of("linalg.lstsq", _lstsq, [a, _random((shape[0], sides), dtype)])
    # One long enough to be reduced to a square first, one of too low a rank, and one whose singular values repeat.
    long, orthonormal = _random((70, 2), dtype), linalg.qr(_random((4, 3), dtype)).Q
    deficient = _random((4, 2), dtype) @ _random((2, 3), dtype)
    for a in (long, long.mT):
        yield case_of("linalg.svd", partial(_svd, full=False), [a], {"fullMatrices": False})
    for a in (long, deficient, deficient.mT, orthonormal):
        yield case_of("linalg.pinv", partial(linalg.pinv, rtol=1e-6), [a], {"rtol": 1e-6})


def cases() -> Iterator[Case]:
    torch.manual_seed(0)
    yield from _complex_numbers()
    yield from _transforms()
    for dtype in (REAL, COMPLEX):
        yield from _square_matrices(dtype)
        yield from _any_matrices(dtype)
