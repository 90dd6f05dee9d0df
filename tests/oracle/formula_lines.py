"""Lines of NumPy as people write them, for `families/formulas.py`, which gives the variables."""

_ONE_LINERS = """
1.2 * np.exp(-((t - 0.3) / 0.012) ** 2)
x*(28-t)-y
np.sin(2 * np.pi * 5 * t) + 0.5 * np.cos(t) ** 3
np.exp(-x**2 / (2 * k**2)) / (k * np.sqrt(2 * np.pi))
2 ** -x ** 2
1 / np.sqrt(0), (-np.sqrt(2)) ** 0.5
(-8) ** (1 / 3), 1j ** 2, 2 ** 0.5j, np.e
math.sqrt(2) * math.pi * x
1 // 0.1, -7 // 2, -7 % 3, 7.5 % -2, divmod(-7, 2)[1]
2 ** 62 + 1
10 ** 30 * x
0b101 + 0o17 + 0xFF + 1_000 + 00
round(2.675, 2), round(0.125, 2), round(2.5), round(-0.5), round(1250, -2), int(-2.7)
A @ v + A.T @ A @ v
np.linalg.solve(A, v) / np.linalg.norm(A, ord=2)
np.linalg.norm(G - G.mean(axis=0), axis=1, keepdims=True)
np.linalg.matrix_power(A, 2) / np.linalg.det(A)
w, V = np.linalg.eigh(A + A.T); w
np.linalg.eigh(A + A.T).eigenvalues, np.linalg.svd(A).S
np.abs(np.fft.rfft(x * np.hanning(len(x)))) ** 2
np.fft.ifft(np.fft.fft(x) * np.exp(-2j * np.pi * np.fft.fftfreq(x.size, d=0.5))).real
z.real * z.conj().imag + abs(z) + (1 + 2j).imag
(G - G.mean(0)) / G.std(0, ddof=1)
G.sum(0, None, None, True), np.max(G, 1, None, True), np.var(G, 0, None, None, 1)
G.sum(axis=(0, 1)), G.max(axis=None), np.percentile(G, [25, 75], axis=0, method="lower")
np.add(x, y, t); t
np.multiply(x, 2, out=y); y
np.clip(x, a_min=-0.5, a_max=None), x.clip(0, 1), np.clip(p, 10, 20)
np.pad(x, (1, 2), mode='constant', constant_values=7), np.pad(A, ((1, 0), (0, 1)), "edge")
np.einsum('ij,j->i', A, v), np.outer(v, v), np.roll(A, -1, axis=1)
np.concatenate(([0], np.cumsum(idx))), np.concatenate((idx, [1.0])), np.stack([x, y], axis=-1)
np.array([[1, 2], [3, 4]]), np.array([1, 2.0]), np.array((True, False)), np.array([1, 2], dtype=float)
np.arange(5), np.arange(5.0), np.arange(1, 2, 0.25), np.arange(len(x)) % 2, np.linspace(0, 1, 5, endpoint=False)
np.full(2, 7), np.full((2, 1), 7.0), np.zeros((n, 2), dtype=int), np.ones(x.shape, bool), np.eye(2, dtype=complex)
np.zeros((*A.shape, 2)), np.zeros(A.shape[::-1] + (1,)), np.array([0] * 2 + [1]), np.ones_like(f, dtype=x.dtype)
np.where(x > 0, 1, -1), np.where(x > 0, 1.0, 0), np.where(x > 0, x, 0), np.where(p > 100, p, 2.0)
np.meshgrid([1, 2], [3, 4, 5], indexing="ij")
np.polyval([1, 0, -2], x), np.polyfit(t, x, 1), np.interp(0.3, t, x), np.diff(x, n=2), np.gradient(x, 0.5)
np.split(t[1:], 3)[1], np.histogram(x, bins=3, range=(-1, 1))[1], np.tile(v, (2, 1)), np.repeat(idx, 2)
np.lib.stride_tricks.sliding_window_view(x, 3).mean(-1), np.atleast_2d(v), np.nan_to_num(x / 0, posinf=1)
np.apply_along_axis(np.mean, 0, A)
np.finfo(np.float32).eps * f, np.iinfo(p.dtype).max - p
np.float32(0.1) * f, f.astype(np.float64), x.astype(int), np.uint8(200) + p, np.zeros(2, "f4")
p * 2, p * 2.0, p / 2, p - 128, p // 3, p ** 2, p > 300, -p, ~p, p + True
p * [1, 2, 3, 4], p * [1.0, 2.0, 3.0, 4.0], p + np.arange(4) * 100, (p > 0) * 200 + p
f * 2, f * 2.5, f ** 2, f * 1j, f * k, 1 / f
(x > 0) & ~(y > 0) | (t == 0), (x > 0).sum() / len(x), (x > 0) * 2, (x > 0) * 2.0
~(x > 9).any(), np.all(x > -9), (G > 0).any(axis=0), np.allclose(x, x) and x
x if x.dtype == float and x.shape == (7,) and k is not None else y
x if 0 < k < 1 <= n else y
G[1:-1, ::2], G[..., None, 0], G[np.newaxis, -1], G[n, n:2 * n], G[::-n, 1][:2], G[()], G[:10**20, 0]
G[idx], G[idx, idx], G[[0, 1], :2], G[G > 2], G[np.nonzero(G > 2)], G[np.ix_(idx, idx)], G[(1, 2)], G[[1, 2]]
G[range(4), idx], x[[x.argmin(), x.argmax()]], x[:x.argmax()], x[np.argsort(x)[::-1]], x[len(x) // 2], x[[]]
s = slice(1, None, 2); ij = (s, 0); G[ij], x[s]
G.reshape(-1, 2, 3).transpose(2, 0, 1)[0], G.reshape((30, 40)).ravel(order="F"), G.flatten()[:3], A.trace()
G.shape[0] * G.ndim + G.size + G.itemsize + max(G.shape) + np.size(G) + sum(G.shape)
min(x.min(), 0.0), max(x), sum(x), sum([x, y]), float(x[0]) + int(idx[1]), x.item(1) + A.item(1, 2), pow(x, 2)
np.array(idx.tolist() + [9]), np.array(tuple(v)), np.array([np.cos(k), -np.sin(k)]), complex(1, k) * z
rng = np.random.default_rng(42); rng.standard_normal(size=(2, 2)), rng.integers(0, 9, 3), rng.choice([4, 5, 6], 2)
u[1:-1] += k * (u[2:] - 2 * u[1:-1] + u[:-2]); u
x[1:-1] += k * (x[2:] - 2 * x[1:-1] + x[:-2]); x
u[1:] += u[:-1]; x[1:] -= x[:-1]; A += A.T; u, x, A
u[:-1] = u[1:]; u[::-1] *= u; u
G[1:-1, 1:-1] = 0.25 * (G[2:, 1:-1] + G[:-2, 1:-1] + G[1:-1, 2:] + G[1:-1, :-2]); G
x[x < 0] *= -1; G[G > 0] **= 2; y[idx] += 1; t[idx] = [1, 2, 3, 4]; x, G, y, t
x[0], x[1] = x[1], x[0]; A[[0, 1]] = A[[1, 0]]; A[0][1] = 9; A.T[2] -= v; x, A
f += x; f /= 2; p += 100; p //= 2; p[0] = 2.7; p[1] += 0.5; p ^= 1; p <<= 1; f, p
A @= A; x %= 2; A, x
b = x; b += 1; c = x[:2]; c *= 2; x = x + 1; b, x
s = idx.sum(); r = s; s += 0.5; k *= 2; s, r, k
a = b = np.zeros(2); a[0] = 1; (c, d), e = b, 3; c + d + e
a, b, c = v; np.array([10 * (b - a), a * (28 - c) - b, a * b - 8 / 3 * c])
np.add.reduce(A, axis=1), np.maximum.accumulate(x), np.subtract.outer(idx, [1, 2]), np.add.reduceat(x, [0, 3])
np.add.at(x, idx, 1); np.add.at(A, ([0, 0], [1, 1]), 2.5); x, A
x.sum(where=x > 0), np.max(x, initial=9), np.sqrt(x, out=y, where=x > 0), np.expand_dims(x, axis=0)
A.flat[::4] = 0; A, f.view(np.int32), np.zeros(2, np.bool_), x[np.s_[1:3]], np.delete(x, slice(1, 3))
θ = np.arctan2(y, x); np.degrees(θ)
"""

_BLOCK = """
import numpy as np

# Softmax, by rows
e = np.exp(G - G.max(axis=1,  # the largest first
                     keepdims=True,))
total = e.sum(1)[:, None] + \\
    0
e / total;
"""

LINES = [*_ONE_LINERS.strip().splitlines(), _BLOCK]
