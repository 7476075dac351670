"""The functions of cython_api.pxd, for other Cython extensions. Python has no use for it."""

# Cython cannot pass a fused type to a template, so the C++ compiler checks these arguments.
cdef extern from "bridge.hpp" nogil:
    const char* message "lglg::bridge::message"
    P _default_glg "lglg::bridge::default_glg"[P]()
    int _glg_dimension "lglg::bridge::glg_dimension"(...)
    int _glg_transform "lglg::bridge::glg_transform"(...)
    int _logm "lglg::bridge::logm"(...)
    int _sqrtm "lglg::bridge::sqrtm"(...)
    int _expm "lglg::bridge::expm"(...)
    int _embed_gaussian "lglg::bridge::embed_gaussian"(...)
    int _pairwise_distance "lglg::bridge::pairwise_distance"(...)


cdef const char* last_error() noexcept nogil:
    return message


cdef GLG default_glg() noexcept nogil:
    return _default_glg[GLG]()


cdef Status glg_dimension(const GLG* glg, size_t height, size_t width, size_t* out) noexcept nogil:
    return <Status>_glg_dimension(glg, height, width, out)


cdef Status glg_transform(
    const GLG* glg, const float* images, size_t n, size_t height, size_t width, float* out
) noexcept nogil:
    return <Status>_glg_transform(glg, images, n, height, width, out)


cdef Status logm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil:
    return <Status>_logm(matrices, n, d, out)


cdef Status sqrtm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil:
    return <Status>_sqrtm(matrices, n, d, out)


cdef Status expm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil:
    return <Status>_expm(matrices, n, d, out)


cdef Status embed_gaussian(
    const real* means, const real* covariances, size_t n, size_t d, double ridge, real* out
) noexcept nogil:
    return <Status>_embed_gaussian(means, covariances, n, d, ridge, out)


cdef Status pairwise_distance(
    const real* a, size_t n, const real* b, size_t m, size_t d, Metric metric, real* out
) noexcept nogil:
    return <Status>_pairwise_distance(a, n, b, m, d, metric, out)
