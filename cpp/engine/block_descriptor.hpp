// The descriptors made of block statistics of Gabor magnitudes: GLG and its covariance relatives.
#pragma once

#include <vector>

#include "kernels/gabor_filter.hpp"
#include "lglg/glg.hpp"
#include "lglg/moments.hpp"

namespace lglg {

enum class BlockForm : std::uint8_t { gaussian, log_covariance, cholesky_factor };

class BlockDescriptor {
 public:
  BlockDescriptor(const GLG& parameters, BlockForm form);

  [[nodiscard]] size_t values_per_block() const;
  [[nodiscard]] BlockGrid grid(size_t height, size_t width) const;

  /// Describes every block of the grid. The image has been through Tan-Triggs.
  /// Throws ImageError, naming the block, if a covariance is singular.
  void describe(View<const float, 2> image, float* out) const;

  /// Describes the block around each (x, y) of `centres`, moved inside the image if need be.
  void describe_around(View<const float, 2> image, const std::vector<float>& centres,
                       float* out) const;

 private:
  /// Blocks that are filtered together: a rectangle of the grid.
  struct Tile {
    size_t top, left, rows, columns;
  };

  [[nodiscard]] size_t matrix_size() const;
  void describe_tiles(View<const float, 2> image, const std::vector<Tile>& tiles, float* out) const;

  template <class Real>
  class Pipeline;

  GLG parameters_;
  BlockForm form_;
  GaborFilter filter_;
};

/// Tan-Triggs of one image whose values are known to be valid.
Array<float, 2> normalise_light(View<const float, 2> image);

}  // namespace lglg
