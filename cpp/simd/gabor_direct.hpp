// Direct Gabor convolution. A kernel is a separable complex wave minus a separable Gaussian, and
// its cosine taps are even and its sine taps odd, so mirrored pixels share one multiplication.
#pragma once

#include "simd/batch.hpp"

namespace lglg::simd::LGLG_LEVEL {

template <size_t N>
struct Filtered {
  Floats even[N], odd[N];
};

/// Convolves N runs of pixels, spaced by `step`, with an even and an odd filter.
template <size_t N>
LGLG_INLINE Filtered<N> convolve(const float* const (&starts)[N], size_t step, size_t window,
                                 const float* even_taps, const float* odd_taps) {
  const size_t half = window / 2;
  const Floats centre(window % 2 == 1 ? even_taps[half] : 0);
  Filtered<N> sums;
  LGLG_UNROLL
  for (size_t n = 0; n < N; ++n) {
    sums.even[n] = load(starts[n] + half * step) * centre;
    sums.odd[n] = Floats(0);
  }
  for (size_t t = 0; t < half; ++t) {
    const size_t opposite = window - 1 - t;
    const Floats even(even_taps[opposite]);
    const Floats odd(odd_taps[opposite]);
    LGLG_UNROLL
    for (size_t n = 0; n < N; ++n) {
      const Floats before = load(starts[n] + t * step);
      const Floats after = load(starts[n] + opposite * step);
      sums.even[n] = fma(before + after, even, sums.even[n]);
      sums.odd[n] = fma(before - after, odd, sums.odd[n]);
    }
  }
  return sums;
}

/// Writes one batch of a channel's response in the form that the job asks for.
template <bool Magnitudes>
LGLG_INLINE void store_response(Floats real, Floats imaginary, float* target, size_t plane_stride) {
  if constexpr (Magnitudes) {
    sqrt(fma(real, real, imaginary * imaginary)).store_unaligned(target);
  } else {
    real.store_unaligned(target);
    imaginary.store_unaligned(target + plane_stride);
  }
}

/// Computes a job one row at a time, so that the passes meet in the first-level cache.
/// A Window other than 0 fixes the job's window at compile time.
template <bool Magnitudes, size_t Window>
class GaborRows {
 public:
  explicit GaborRows(const GaborJob& job)
      : job_(job), length_(round_up(job.source.width, kStep) + kStep), lines_(3 * length_) {
    std::memset(lines_, 0, 3 * length_ * sizeof(float));
  }

  void run() {
    for (size_t y = 0; y < job_.out.height; ++y) {
      const float* offset_taps = nullptr;
      for (size_t p = 0; p < job_.pair_count; ++p) {
        const GaborPair& pair = job_.pairs[p];
        if (pair.offset_taps != offset_taps) {  // once a scale
          offset_taps = pair.offset_taps;
          filter_offset(y, offset_taps);
        }
        filter_down(y, pair.taps, pair.taps + window());
        filter_across(y, pair);
      }
    }
  }

 private:
  static constexpr size_t kWide = kLanes<float>;
  static constexpr size_t kStep = 2 * kWide;

  [[nodiscard]] size_t window() const { return Window != 0 ? Window : job_.window; }
  [[nodiscard]] float* cosine_line() const { return lines_; }
  [[nodiscard]] float* sine_line() const { return lines_ + length_; }
  [[nodiscard]] float* offset_line() const { return lines_ + 2 * length_; }

  void filter_down(size_t y, const float* even_taps, const float* odd_taps) const {
    const size_t stride = job_.source.row_stride;
    const size_t width = job_.source.width;
    const size_t taps = window();
    const float* row = job_.source.data + y * stride;
    float* cosine = cosine_line();
    float* sine = sine_line();
    for (size_t x = 0; x < width; x += kStep) {
      const auto sums = convolve({row + x, row + x + kWide}, stride, taps, even_taps, odd_taps);
      LGLG_UNROLL
      for (size_t n = 0; n < 2; ++n) {
        sums.even[n].store_aligned(cosine + x + n * kWide);
        sums.odd[n].store_aligned(sine + x + n * kWide);
      }
    }
  }

  void filter_offset(size_t y, const float* taps) const {
    filter_down(y, taps, taps);
    const float* across = taps + window();
    for (size_t x = 0; x < job_.out.width; x += kStep) {
      const float* line = cosine_line() + x;
      const auto sums = convolve({line, line + kWide}, 1, window(), across, across);
      sums.even[0].store_aligned(offset_line() + x);
      sums.even[1].store_aligned(offset_line() + x + kWide);
    }
  }

  [[nodiscard]] float* output_row(int channel, size_t y) const {
    if (channel == kUnused) return nullptr;
    const size_t plane = static_cast<size_t>(channel) * (Magnitudes ? 1 : 2);
    return job_.out.data + plane * job_.out.plane_stride + y * job_.out.row_stride;
  }

  void filter_across(size_t y, const GaborPair& pair) const {
    const size_t taps = window();
    const size_t width = job_.out.width;
    const size_t plane_stride = job_.out.plane_stride;
    const float* even_taps = pair.taps + 2 * taps;
    const float* cosine = cosine_line();
    const float* sine = sine_line();
    const float* offset = offset_line();
    float* out = output_row(pair.channel, y);
    float* mirrored = output_row(pair.mirrored_channel, y);
    for (size_t x = 0; x < width; x += kStep) {
      const auto sums = convolve({cosine + x, cosine + x + kWide, sine + x, sine + x + kWide}, 1,
                                 taps, even_taps, even_taps + taps);
      LGLG_UNROLL
      for (size_t n = 0; n < 2; ++n) {
        const size_t at = x + n * kWide;
        // (cos y + i sin y)(cos x +- i sin x), where the sign tells the two angles apart.
        const Floats real = sums.even[n] - load(offset + at);
        const Floats imaginary = sums.even[n + 2];
        if (out != nullptr) {
          store_response<Magnitudes>(real - sums.odd[n + 2], imaginary + sums.odd[n], out + at,
                                     plane_stride);
        }
        if (mirrored != nullptr) {
          store_response<Magnitudes>(real + sums.odd[n + 2], imaginary - sums.odd[n], mirrored + at,
                                     plane_stride);
        }
      }
    }
  }

  const GaborJob& job_;
  size_t length_;
  Scratch<float> lines_;
};

inline void gabor_direct(const GaborJob& job) {
  constexpr size_t kUsualWindow = 9;
  if (!job.magnitudes) return GaborRows<false, 0>(job).run();
  if (job.window == kUsualWindow) return GaborRows<true, kUsualWindow>(job).run();
  GaborRows<true, 0>(job).run();
}

void gabor_fft(const GaborJob& job);

}  // namespace lglg::simd::LGLG_LEVEL
