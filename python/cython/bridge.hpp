// The engine with pointers for arrays and codes for exceptions. Cython's own `except +` would need
// the GIL to report a failure.
#pragma once

#include <algorithm>
#include <cstdio>
#include <lglg/lglg.hpp>
#include <new>

namespace lglg::bridge {

/// The values of Status in cython_api.pxd.
enum Code : int { kOk, kInvalidInput, kOutOfMemory, kInternalError };

/// Of fixed size, so that reporting a failed allocation needs none.
inline thread_local char message[512] = "";

inline int fail(Code code, const char* cause) noexcept {
  std::snprintf(message, sizeof message, "%s", cause);
  return code;
}

template <class Work>
int guarded(Work work) noexcept {
  try {
    work();
    return kOk;
  } catch (const InputError& error) {
    return fail(kInvalidInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kOutOfMemory, "not enough memory");
  } catch (const std::exception& error) {
    return fail(kInternalError, error.what());
  }
}

/// Copies the array that `compute` returns to `out`.
template <class Real, class Compute>
int fill(Real* out, Compute compute) noexcept {
  return guarded([&] {
    const auto result = compute();
    std::copy(result.begin(), result.end(), out);
  });
}

// Parameters is the struct GLG of the .pxd, which only Cython's output declares.
template <class Parameters>
GLG to_engine(const Parameters& p) {
  return {{p.orientations, p.scales, p.sigma, p.window, p.kmax}, p.block, p.stride, p.ridge};
}

template <class Parameters>
Parameters default_glg() noexcept {
  const GLG glg;
  const GaborBank& bank = glg.bank;
  return {bank.orientations, bank.scales, bank.sigma, bank.window,
          bank.kmax,         glg.block,   glg.stride, glg.ridge};
}

template <class Parameters>
int glg_dimension(const Parameters* glg, size_t height, size_t width, size_t* out) noexcept {
  return guarded([&] { *out = to_engine(*glg).dimension(height, width); });
}

template <class Parameters>
int glg_transform(const Parameters* glg, const float* images, size_t n, size_t height, size_t width,
                  float* out) noexcept {
  return fill(out, [&] { return to_engine(*glg).transform({images, {n, height, width}}); });
}

template <class Real>
int logm(const Real* matrices, size_t n, size_t d, Real* out) noexcept {
  return fill(out, [&] { return spd::logm<Real>({matrices, {n, d, d}}); });
}

template <class Real>
int sqrtm(const Real* matrices, size_t n, size_t d, Real* out) noexcept {
  return fill(out, [&] { return spd::sqrtm<Real>({matrices, {n, d, d}}); });
}

template <class Real>
int expm(const Real* matrices, size_t n, size_t d, Real* out) noexcept {
  return fill(out, [&] { return spd::expm<Real>({matrices, {n, d, d}}); });
}

template <class Real>
int embed_gaussian(const Real* means, const Real* covariances, size_t n, size_t d, double ridge,
                   Real* out) noexcept {
  return fill(out, [&] {
    return spd::embed_gaussian<Real>({means, {n, d}}, {covariances, {n, d, d}}, ridge);
  });
}

template <class Real>
int pairwise_distance(const Real* a, size_t n, const Real* b, size_t m, size_t d, int metric,
                      Real* out) noexcept {
  if (metric != 0 && metric != 1) return fail(kInvalidInput, "metric must be RIEMANN or LOGEUCLID");
  const auto chosen = metric == 0 ? spd::Metric::riemann : spd::Metric::logeuclid;
  return fill(out,
              [&] { return spd::pairwise_distance<Real>({a, {n, d, d}}, {b, {m, d, d}}, chosen); });
}

}  // namespace lglg::bridge
