#pragma once

#include <complex>
#include <cstdint>

#include "lglg/array.hpp"
#include "lglg/execution.hpp"

namespace lglg {

inline constexpr double kPi = 3.14159265358979323846;

/// Both ways give the same result to rounding; `automatic` takes the cheaper.
enum class Convolution : std::uint8_t { automatic, direct, fft };

/// The filters of Li, Huang & Chen, Eq. 5. Channel v * orientations + u has the wave number
/// kmax / sqrt(2)^v and the angle pi u / orientations, with x to the right and y down.
struct LGLG_API GaborBank {
  size_t orientations = 8;
  size_t scales = 4;
  double sigma = kPi;
  size_t window = 9;
  double kmax = kPi / 2;
  Convolution convolution = Convolution::automatic;

  [[nodiscard]] size_t channels() const { return orientations * scales; }

  /// Throws InputError if a parameter is out of range.
  void check() const;

  /// The sampled filters, (P, window, window).
  [[nodiscard]] Array<std::complex<double>, 3> kernels() const;

  /// Convolves (n, H, W) images, with mirrored borders, to (n, P, H, W) responses.
  [[nodiscard]] Array<std::complex<float>, 4> transform(View<const float, 3> images,
                                                        const Threads& threads = {}) const;
};

}  // namespace lglg
