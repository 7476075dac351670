# cython: show_performance_hints=False
"""An extension that calls lglg without the GIL. It is plain C, and links nothing."""

import numpy as np

from lglg cimport cython_api as lglg
from lglg.cython_api cimport real


cdef int check(lglg.Status status) except -1 nogil:
    if status == lglg.OK:
        return 0
    with gil:
        error = {lglg.INVALID_INPUT: ValueError, lglg.OUT_OF_MEMORY: MemoryError}
        raise error.get(status, RuntimeError)(lglg.last_error().decode())


cdef int check_shape(const real[:, :, ::1] matrices, Py_ssize_t n, Py_ssize_t d) except -1:
    # lglg gets pointers, so it cannot check shapes.
    if matrices.shape[0] != n or matrices.shape[1] != d or matrices.shape[2] != d:
        raise ValueError(f"expected the shape ({n}, {d}, {d})")
    return 0


def describe(const float[:, :, ::1] images, size_t block=15):
    """The GLG descriptors of (n, H, W) images."""
    cdef size_t n = images.shape[0], height = images.shape[1], width = images.shape[2], length = 0
    cdef lglg.GLG glg = lglg.default_glg()
    glg.block = block
    check(lglg.glg_dimension(&glg, height, width, &length))
    cdef float[:, ::1] out = np.empty((n, length), np.float32)
    with nogil:
        check(lglg.glg_transform(&glg, &images[0, 0, 0], n, height, width, &out[0, 0]))
    return np.asarray(out)


def log_euclidean_mean(const real[:, :, ::1] matrices):
    """exp(mean(log S)) of (n, d, d) matrices."""
    cdef size_t n = matrices.shape[0], d = matrices.shape[1]
    check_shape(matrices, n, d)
    cdef real[:, :, ::1] logs = np.empty_like(matrices)
    with nogil:
        check(lglg.logm(&matrices[0, 0, 0], n, d, &logs[0, 0, 0]))
    cdef real[:, ::1] mean = np.mean(logs, axis=0)
    with nogil:
        check(lglg.expm(&mean[0, 0], 1, d, &mean[0, 0]))
    return np.asarray(mean)


def roots(const real[:, :, ::1] matrices):
    """The square roots of (n, d, d) matrices."""
    cdef size_t n = matrices.shape[0], d = matrices.shape[1]
    check_shape(matrices, n, d)
    cdef real[:, :, ::1] out = np.empty_like(matrices)
    with nogil:
        check(lglg.sqrtm(&matrices[0, 0, 0], n, d, &out[0, 0, 0]))
    return np.asarray(out)


def embed(const real[:, ::1] means, const real[:, :, ::1] covs, double ridge=0):
    """n Gaussians as (n, d + 1, d + 1) matrices."""
    cdef size_t n = means.shape[0], d = means.shape[1]
    check_shape(covs, n, d)
    cdef real[:, :, ::1] out = np.empty_like(covs, shape=(n, d + 1, d + 1))
    with nogil:
        check(lglg.embed_gaussian(&means[0, 0], &covs[0, 0, 0], n, d, ridge, &out[0, 0, 0]))
    return np.asarray(out)


def distances(const real[:, :, ::1] a, const real[:, :, ::1] b, bint riemann=True):
    """From each of (n, d, d) matrices to each of (m, d, d)."""
    cdef size_t n = a.shape[0], m = b.shape[0], d = a.shape[1]
    check_shape(a, n, d)
    check_shape(b, m, d)
    cdef lglg.Metric metric = lglg.RIEMANN if riemann else lglg.LOGEUCLID
    cdef real[:, ::1] out = np.empty_like(a, shape=(n, m))
    with nogil:
        check(lglg.pairwise_distance(&a[0, 0, 0], n, &b[0, 0, 0], m, d, metric, &out[0, 0]))
    return np.asarray(out)
