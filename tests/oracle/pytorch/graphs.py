"""Programs that use `autograd.grad`, the graph options and custom functions. torch-graphs.test.js has each again."""

from collections.abc import Iterator
from typing import Any

import torch
from torch.autograd import Function, grad


class Cube(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, g):
        return g * 3 * ctx.saved_tensors[0] ** 2


class Exp(Function):
    @staticmethod
    def forward(ctx, x):
        y = x.exp()
        ctx.save_for_backward(y)
        return y

    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[0]


class Several(Function):
    @staticmethod
    def forward(ctx, x, w, scale):
        ctx.save_for_backward(x, None, w)
        ctx.scale = scale
        return x * w * scale, x.argmax(), x + w

    @staticmethod
    def backward(ctx, by_product, _, by_sum):
        x, _, w = ctx.saved_tensors
        parts = [by_product * other * ctx.scale + by_sum for other in (w, x)]
        return *(part if needed else None for part, needed in zip(parts, ctx.needs_input_grad)), None, None


class Reverse(Function):
    @staticmethod
    def forward(ctx, x, ignored):
        return x

    @staticmethod
    def backward(ctx, g):
        return -g, None


def several_outputs(x, w):
    y = x * w
    return [*grad([y, y.sum(), y], [w, x, w], [x.detach(), None, y.detach()]), x.grad]


def non_leaves(x, w):
    y = x * w
    z = y.tanh()
    return grad((z * y).sum(), [z, y, x])


def views(x, w):
    turned = x.t()
    rows = turned[1:]
    return grad((rows[0] * rows[[1, 1]].t()).sum() + (turned[2] ** 2).sum() + (x * w).sum(), [rows, turned, x])


def expanded(x, w):
    wide = w.expand(2, 3)
    return grad((wide * x).sum(), [wide, w])


def itself(x, w):
    y = (x * w).sum()
    return grad(y, [y, w])


def unused(x, w):
    return grad(x.sum(), [x, w], allow_unused=True)


def unused_refused(x, w):
    return grad(x.sum(), [x, w])


def constant_input(x, w):
    return grad((x * w).sum(), w.detach(), allow_unused=True)


def missing_seed(x, w):
    return grad(x * w, x)


def wrong_seed(x, w):
    return grad(x * w, x, w)


def freed(x, w):
    y = (x * w).sum()
    return [*grad(y, x), *grad(y, x)]


def partly_freed(x, w):
    y = x * w
    return [*grad((y * y).sum(), y), *grad(y.sum(), x)]


def retained(x, w):
    y = (x * w).tanh()
    y.backward(x.detach(), retain_graph=True)
    y.sum().backward(retain_graph=True)
    return [*grad(y.sum(), x), x.grad, w.grad]


def third_derivative(x, w):
    found = [(x * w).sin()]
    for _ in range(3):
        found += grad(found[-1].sum(), x, create_graph=True)
    return found


def penalty(x, w):
    y = x.matmul(w).tanh()
    (slope,) = grad(y, x, torch.ones_like(y), create_graph=True)
    (y.sum() + (slope**2).sum()).backward()
    return [x.grad, w.grad]


def through_seed(x, w):
    return grad(grad(x * x, x, x * w, create_graph=True)[0].sum(), [x, w])


def created_grad(x, w):
    (x**3 * w).sum().backward(create_graph=True)
    first = x.grad
    (x * x).sum().backward(create_graph=True)
    return [first, x.grad, *grad(x.grad.sum(), [x, w])]


def created_in_no_grad(x, w):
    y = (x * w).sum()
    with torch.no_grad():
        return grad(y, x, create_graph=True)


def custom_twice(x, w):
    (slope,) = grad(Exp.apply(Cube.apply(x) * w).sum(), x, create_graph=True)
    return [slope, *grad(slope.sum(), [x, w])]


def custom_outputs(x, w):
    product, best, total = Several.apply(x, w, 2)
    return [best, *grad(product.sum(), [x, w], retain_graph=True), *grad((product * total).sum(), [total, x, w])]


def custom_needs(x, w):
    Several.apply(x.detach(), w, 3)[0].sum().backward()
    with torch.no_grad():
        return [x.grad, w.grad, Cube.apply(x)]


def custom_none(x, w):
    (Reverse.apply(x, w * w) * x).sum().backward()
    return [x.grad, w.grad]


def custom_freed(x, w):
    y = Cube.apply(x).sum()
    return [*grad(y, x), *grad(y, x)]


PROGRAMS = (
    *(several_outputs, non_leaves, views, expanded, itself, unused, unused_refused, constant_input, missing_seed),
    *(wrong_seed, freed, partly_freed, retained, third_derivative, penalty, through_seed, created_grad),
    *(created_in_no_grad, custom_twice, custom_outputs, custom_needs, custom_none, custom_freed),
)
ARGS = ([[0.5, -1.0, 0.25], [0.75, 1.25, -0.5]], [0.3, -0.7, 1.1])


def _encoded(tensor: torch.Tensor | None) -> dict[str, Any] | None:
    return None if tensor is None else {"values": tensor.tolist(), "requiresGrad": tensor.requires_grad}


def cases() -> Iterator[dict[str, Any]]:
    for program in PROGRAMS:
        leaves = [torch.tensor(values, dtype=torch.float64, requires_grad=True) for values in ARGS]
        try:
            outcome = {"results": [_encoded(result) for result in program(*leaves)]}
        except RuntimeError:
            outcome = {"throws": True}
        yield {"name": program.__name__.replace("_", " "), "args": ARGS, **outcome}
