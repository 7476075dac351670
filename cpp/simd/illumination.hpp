// Tan & Triggs, "Enhanced local texture feature sets for face recognition", with their defaults.
#pragma once

#include <cmath>

#include "simd/batch.hpp"

namespace lglg::simd::LGLG_LEVEL {

inline constexpr float kGamma = 0.2F;
inline constexpr float kAlpha = 0.1F;
inline constexpr float kTau = 10;

/// Contrast below this share of the mean level is rounding noise, and must not set the scale.
inline constexpr float kContrastFloor = 1e-4F;

LGLG_INLINE Floats power(Floats base, float exponent) {
  return select(base > 0.0F, exp(log(base) * exponent), Floats(0));
}

/// Stores term(values) to `out`, which may be null, and returns the mean of the terms.
template <class Term>
float mean_of(const float* values, size_t count, float* out, Term term) {
  constexpr size_t kRun = 1024;  // short float sums, added up in double
  double total = 0;
  for (size_t start = 0; start < count; start += kRun) {
    Floats sum(0);
    for (size_t i = start; i < smaller(start + kRun, count); i += kLanes<float>) {
      const Floats terms = term(load_up_to(values + i, count - i));
      if (out != nullptr) store_up_to(terms, out + i, count - i);
      sum += keep_first(terms, count - i);
    }
    total += reduce_add(sum);
  }
  return static_cast<float>(total / static_cast<double>(count));
}

/// A Gaussian blur, one row at a time, with the edge pixels replicated.
template <size_t Sigma>
class RowBlur {
 public:
  explicit RowBlur(size_t width) : width_(width), line_(width + 2 * kRadius + kSlack) {
    double weights[kRadius + 1];
    double sum = -1;
    for (size_t t = 0; t <= kRadius; ++t) {
      weights[t] = std::exp(-0.5 * static_cast<double>(t * t) / (Sigma * Sigma));
      sum += 2 * weights[t];
    }
    for (size_t t = 0; t <= kRadius; ++t) taps_[t] = static_cast<float>(weights[t] / sum);
    std::memset(line_, 0, (width + 2 * kRadius + kSlack) * sizeof(float));
  }

  /// The vertical pass, for row `y`.
  void select_row(const float* image, size_t height, size_t y) {
    float* line = line_ + kRadius;
    for (size_t x = 0; x < width_; x += kLanes<float>) {
      const float* column = image + x;
      Floats sum = load(column + y * width_) * taps_[0];
      LGLG_UNROLL
      for (size_t t = 1; t <= kRadius; ++t) {
        const Floats above = load(column + (y - smaller(y, t)) * width_);
        const Floats below = load(column + smaller(y + t, height - 1) * width_);
        sum = fma(above + below, Floats(taps_[t]), sum);
      }
      sum.store_unaligned(line + x);
    }
    for (size_t t = 0; t < kRadius; ++t) {
      line_[t] = line[0];
      line[width_ + t] = line[width_ - 1];
    }
  }

  /// The horizontal pass, for the pixels from `x` on.
  [[nodiscard]] LGLG_INLINE Floats at(size_t x) const {
    const float* centre = line_ + kRadius + x;
    Floats sum = load(centre) * taps_[0];
    LGLG_UNROLL
    for (size_t t = 1; t <= kRadius; ++t) {
      sum = fma(load(centre - t) + load(centre + t), Floats(taps_[t]), sum);
    }
    return sum;
  }

 private:
  static constexpr size_t kRadius = 3 * Sigma;
  size_t width_;
  Scratch<float> line_;
  float taps_[kRadius + 1] = {};
};

inline void difference_of_gaussians(const float* image, size_t height, size_t width, float* out) {
  RowBlur<1> fine(width);
  RowBlur<2> coarse(width);
  for (size_t y = 0; y < height; ++y) {
    fine.select_row(image, height, y);
    coarse.select_row(image, height, y);
    for (size_t x = 0; x < width; x += kLanes<float>) {
      store_up_to(fine.at(x) - coarse.at(x), out + y * width + x, width - x);
    }
  }
}

inline void tan_triggs(const float* image, size_t height, size_t width, float* out) {
  const size_t count = height * width;
  const Scratch<float> work(count + kSlack);
  std::memset(work + count, 0, kSlack * sizeof(float));

  const float level = mean_of(image, count, work, [](Floats i) { return power(i, kGamma); });
  if (level == 0) {
    std::memset(out, 0, count * sizeof(float));
    return;
  }
  // The difference of Gaussians ignores a constant, and rounds less without it.
  mean_of(work, count, work, [&](Floats g) { return (g - level) * (1 / level); });
  difference_of_gaussians(work, height, width, out);

  // Both stages average a^alpha, so that it is computed once: min(tau, a / s1)^alpha is
  // min(tau^alpha, a^alpha / s1^alpha).
  const float first = mean_of(out, count, work, [](Floats x) {
    return power(max(abs(x), Floats(kContrastFloor)), kAlpha);
  });
  const Floats limit(static_cast<float>(std::pow(double{kTau}, double{kAlpha})));
  const float second =
      mean_of(work, count, nullptr, [&](Floats a) { return min(limit, a * (1 / first)); });
  const auto gain = static_cast<float>(std::pow(double{first} * second, -1.0 / kAlpha) / kTau);
  mean_of(out, count, out, [&](Floats x) { return tanh(x * gain) * kTau; });
}

}  // namespace lglg::simd::LGLG_LEVEL
