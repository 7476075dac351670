#pragma once

#include "lglg/gabor.hpp"
#include "lglg/spd.hpp"

namespace lglg {

/// Gabor log-Euclidean Gaussians (Li, Huang & Chen): Tan-Triggs, Gabor magnitudes, one Gaussian a
/// block, and each Gaussian's embedding as its upper triangle, concatenated.
struct LGLG_API GLG {
  GaborBank bank{};
  size_t block = 15;
  size_t stride = 0;  ///< 0 means the block size
  double ridge = 0.1;
  spd::Solver solver = spd::Solver::automatic;

  /// The length D of the vector for an image of this size. Throws InputError if a parameter is out
  /// of range or no block fits.
  [[nodiscard]] size_t dimension(size_t height, size_t width) const;

  /// (n, H, W) non-negative images to (n, D) vectors.
  [[nodiscard]] Array<float, 2> transform(View<const float, 3> images,
                                          const Threads& threads = {}) const;
};

}  // namespace lglg
