"""The fastest ways found to do lglg's jobs with other libraries."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pyriemann.geometry.base import logm
from scipy import fft, ndimage

cv2.setNumThreads(1)


def tan_triggs(image):
    g = image.astype(np.float32) ** np.float32(0.2)
    fine, coarse = (ndimage.gaussian_filter(g, s, mode="nearest", radius=3 * s) for s in (1, 2))
    x = fine - coarse
    powers = np.maximum(np.abs(x), 1e-4 * g.mean() + 1e-30) ** np.float32(0.1)
    first = powers.mean()
    second = np.minimum(np.float32(10**0.1), powers / first).mean()
    return 10 * np.tanh(x / (10 * (first * second) ** 10))


def gabor_by_sgemm(image, kernels):
    """(2, P, H, W): real and imaginary parts, by im2col and one matrix product."""
    count, window, _ = kernels.shape
    taps = kernels[:, ::-1, ::-1].reshape(count, -1)
    matrix = np.vstack([taps.real, taps.imag]).astype(np.float32)
    columns = sliding_window_view(np.pad(image, window // 2, "symmetric"), image.shape)
    return (matrix @ columns.reshape(window * window, -1)).reshape(2, count, *image.shape)


def gabor_by_fft(kernels, shape):
    """A function from images of this shape to their responses. The kernels' spectra are kept."""
    border = kernels.shape[-1] - 1
    padded = [fft.next_fast_len(side + border) for side in shape]
    spectra = fft.fft2(kernels.astype(np.complex64), padded)

    def convolve(image):
        product = fft.fft2(np.pad(image, border // 2, "symmetric"), padded) * spectra
        responses = fft.ifft2(product, overwrite_x=True)
        return responses[:, border : border + shape[0], border : border + shape[1]]

    return convolve


def block_moments(channels, block, stride=None):
    stride = stride or block
    top, left = ((side - block) % stride // 2 for side in channels.shape[1:])
    windows = sliding_window_view(channels[:, top:, left:], (block, block), (1, 2))
    blocks = windows[:, ::stride, ::stride].transpose(1, 2, 0, 3, 4)
    blocks = blocks.reshape(-1, len(channels), block * block)
    mean = blocks.mean(axis=2)
    centred = blocks - mean[..., None]
    return mean, centred @ centred.transpose(0, 2, 1) / (block * block)


def gaussian_matrices(mean, cov, ridge=0.1):
    bordered = np.pad(mean, ((0, 0), (0, 1)), constant_values=1)
    matrices = bordered[:, :, None] * bordered[:, None, :]
    matrices[:, :-1, :-1] += cov + ridge * np.eye(cov.shape[-1], dtype=cov.dtype)
    return matrices


def library_stack(kernels, shape, block=15, stride=None):
    """GLG from SciPy, sgemm (scipy.fft for wide windows), matmul and pyRiemann, in float32."""
    by_fft = gabor_by_fft(kernels, shape) if kernels.shape[-1] > 11 else None
    rows, columns = np.triu_indices(len(kernels) + 1)
    weights = np.where(rows == columns, 0.5, np.sqrt(0.5)).astype(np.float32)

    def magnitudes(image):
        if by_fft:
            return np.abs(by_fft(image))
        parts = gabor_by_sgemm(image, kernels)
        np.square(parts, out=parts)
        return np.sqrt(np.add(*parts, out=parts[0]), out=parts[0])

    def describe(image):
        matrices = gaussian_matrices(*block_moments(magnitudes(tan_triggs(image)), block, stride))
        return (logm(matrices)[:, rows, columns] * weights).ravel()

    return describe


def lbph(images, labels=None, radius=1):
    recogniser = cv2.face.LBPHFaceRecognizer_create(radius=radius)
    recogniser.train(list(images), np.arange(len(images)) if labels is None else labels)
    return recogniser
