# lglg for other Cython extensions: cimport these functions, and link nothing. See docs/cython.md.
#
# Arrays are dense and row-major. Each function runs on the calling thread and needs no GIL. Unless
# it returns OK, it has left its output untouched, and last_error() says why.

ctypedef fused real:
    float
    double

cdef enum Status:
    OK = 0
    INVALID_INPUT = 1
    OUT_OF_MEMORY = 2
    INTERNAL_ERROR = 3

cdef enum Metric:
    RIEMANN = 0
    LOGEUCLID = 1

# The parameters of lglg.GLG. Start from default_glg().
cdef struct GLG:
    size_t orientations
    size_t scales
    double sigma
    size_t window
    double kmax
    size_t block
    size_t stride  # 0 means the block size
    double ridge

# Why this thread's latest failed call failed. The text lasts until its next failure.
cdef const char* last_error() noexcept nogil

cdef GLG default_glg() noexcept nogil

# The length D of the descriptor of an image of this size.
cdef Status glg_dimension(const GLG* glg, size_t height, size_t width, size_t* out) noexcept nogil

# (n, height, width) non-negative images -> (n, D)
cdef Status glg_transform(
    const GLG* glg, const float* images, size_t n, size_t height, size_t width, float* out
) noexcept nogil

# (n, d, d) -> (n, d, d). `out` may be `matrices`.
cdef Status logm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil
cdef Status sqrtm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil
cdef Status expm(const real* matrices, size_t n, size_t d, real* out) noexcept nogil

# (n, d) and (n, d, d) -> (n, d + 1, d + 1)
cdef Status embed_gaussian(
    const real* means, const real* covariances, size_t n, size_t d, double ridge, real* out
) noexcept nogil

# (n, d, d) and (m, d, d) -> (n, m)
cdef Status pairwise_distance(
    const real* a, size_t n, const real* b, size_t m, size_t d, Metric metric, real* out
) noexcept nogil
