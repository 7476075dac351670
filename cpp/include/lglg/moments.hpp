#pragma once

#include "lglg/array.hpp"
#include "lglg/execution.hpp"

namespace lglg {

/// Square blocks in row-major order. Leftover pixels are split into margins, the smaller half to
/// the left and the top.
struct LGLG_API BlockGrid {
  /// Throws InputError unless at least one block fits.
  BlockGrid(size_t height, size_t width, size_t block, size_t stride);

  [[nodiscard]] size_t count() const { return rows * columns; }

  size_t block, stride, rows, columns, top, left;
};

template <class Real>
struct Moments {
  Array<Real, 3> mean;        ///< (n, blocks, P)
  Array<Real, 4> covariance;  ///< (n, blocks, P, P), divided by the block's pixel count
};

/// The mean and covariance of the channels over each block of (n, P, H, W) stacks.
/// Real is float or double.
template <class Real>
LGLG_API Moments<Real> block_moments(View<const Real, 4> stacks, size_t block, size_t stride,
                                     const Threads& threads = {});

}  // namespace lglg
