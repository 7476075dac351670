"""The maths of docs/method.md in plain float64 NumPy, sharing no code with the engine."""

import numpy as np
from scipy import ndimage, signal


def tan_triggs(image, sigma=1):
    g = np.asarray(image, np.float64) ** 0.2
    if not g.any():
        return g
    fine, coarse = (
        ndimage.gaussian_filter(g, s, mode="nearest", radius=int(np.ceil(3 * s - 1e-6)))
        for s in (sigma, 2 * sigma)
    )
    x = fine - coarse
    a = np.maximum(np.abs(x), 1e-4 * g.mean())
    s1 = np.mean(a**0.1) ** 10
    s2 = np.mean(np.minimum(10, a / s1) ** 0.1) ** 10
    return 10 * np.tanh(x / (10 * s1 * s2))


def gabor_kernels(orientations=8, scales=4, sigma=np.pi, window=9, kmax=np.pi / 2):
    y, x = np.indices((window, window)) - (window - 1) / 2
    kernels = []
    for v in range(scales):
        for u in range(orientations):
            k, angle = kmax / np.sqrt(2) ** v, np.pi * u / orientations
            envelope = k**2 / sigma**2 * np.exp(-(k**2) * (x**2 + y**2) / (2 * sigma**2))
            wave = np.exp(1j * k * (x * np.cos(angle) + y * np.sin(angle)))
            kernels.append(envelope * (wave - np.exp(-(sigma**2) / 2)))
    return np.array(kernels)


def gabor(image, **bank):
    kernels = gabor_kernels(**bank)
    window = kernels.shape[-1]
    padded = np.pad(np.asarray(image, np.float64), (window // 2, (window - 1) // 2), "symmetric")
    return signal.fftconvolve(padded[None], kernels, mode="valid", axes=(1, 2))


def block_moments(channels, block, stride=None):
    stride = stride or block

    def starts(size):
        return range((size - block) % stride // 2, size - block + 1, stride)

    count, height, width = channels.shape
    blocks = np.array(
        [
            channels[:, y : y + block, x : x + block].reshape(count, -1)
            for y in starts(height)
            for x in starts(width)
        ],
        np.float64,
    )
    mean = blocks.mean(axis=2)
    centred = blocks - mean[..., None]
    return mean, centred @ centred.transpose(0, 2, 1) / block**2


def matrix_function(function, S):
    values, vectors = np.linalg.eigh(np.asarray(S, np.float64))
    return (vectors * function(values)[..., None, :]) @ np.swapaxes(vectors, -1, -2)


def embed_gaussian(mean, cov, ridge=0.0):
    mean, d = np.asarray(mean, np.float64), mean.shape[-1]
    bordered = np.concatenate([mean, np.ones((*mean.shape[:-1], 1))], axis=-1)
    matrix = bordered[..., :, None] * bordered[..., None, :]
    matrix[..., :d, :d] += cov + ridge * np.eye(d)
    return matrix_function(np.log, matrix) / 2


def upper_triangle(S):
    rows, columns = np.triu_indices(S.shape[-1])
    return S[..., rows, columns] * np.where(rows == columns, 1, np.sqrt(2))


def gabor_moments(image, block=15, stride=None, **bank):
    return block_moments(np.abs(gabor(tan_triggs(image), **bank)), block, stride)


def glg_blocks(image, ridge=0.1, **parameters):
    """(blocks, values a block)"""
    return upper_triangle(embed_gaussian(*gabor_moments(image, **parameters), ridge))


def riemann(A, B):
    whitener = matrix_function(lambda w: w**-0.5, A)[:, None]
    values = np.linalg.eigvalsh(whitener @ np.asarray(B, np.float64)[None] @ whitener)
    return np.sqrt((np.log(values) ** 2).sum(axis=-1))


def worst_error(found, expected, axes=-1):
    """The largest relative error of any item, where an item spans `axes`."""
    norm = lambda values: np.sqrt((np.abs(values) ** 2).sum(axis=axes))  # noqa: E731
    return float((norm(found - expected) / norm(expected)).max())


def random_spd(rng, count, d, condition=100.0, dtype=np.float64):
    """Eigenvalues spread evenly in log between 1 and `condition`, at random scales."""
    vectors = np.linalg.qr(rng.normal(size=(count, d, d))).Q
    values = np.geomspace(1, condition, d) * np.exp(rng.uniform(-3, 3, (count, 1)))
    matrices = (vectors * values[:, None, :]) @ vectors.transpose(0, 2, 1)
    return ((matrices + matrices.transpose(0, 2, 1)) / 2).astype(dtype)


def texture(seed, height=48, width=40):
    """A seeded picture with structure at several scales, from 0 to 255."""
    noise = np.random.default_rng(seed).normal(size=(height, width))
    picture = sum(ndimage.gaussian_filter(noise, s) * s for s in (1, 2, 4))
    return (picture - picture.min()) / np.ptp(picture) * 255
