// The mean and covariance of one block. Centring comes first: raw moments cancel in float.
#pragma once

#include "simd/pairwise.hpp"

namespace lglg::simd::LGLG_LEVEL {

/// Copies a plane of `block` to one run of values, padded with zeros to whole batches.
template <class Real>
LGLG_INLINE void flatten(const Planes<const Real>& block, size_t plane, Real* run) {
  const Real* row = block.data + plane * block.plane_stride;
  const size_t width = block.width;
  for (size_t y = 0; y < block.height; ++y, row += block.row_stride, run += width) {
    // What spills past the end of a row is overwritten by the next.
    for (size_t x = 0; x < width; x += kLanes<Real>) load(row + x).store_unaligned(run + x);
  }
  Batch<Real>(0).store_unaligned(run);
}

/// Subtracts the mean from a run, leaves its padding at zero, and returns the mean.
template <class Real>
LGLG_INLINE Real centre(Real* run, size_t count) {
  constexpr size_t kWide = kLanes<Real>;
  Batch<Real> sum(0);
  for (size_t i = 0; i < count; i += kWide) sum += load(run + i);
  const Real mean = reduce_add(sum) / static_cast<Real>(count);
  size_t i = 0;
  for (; i + kWide < count; i += kWide) (load(run + i) - mean).store_aligned(run + i);
  keep_first(load(run + i) - mean, count - i).store_aligned(run + i);
  return mean;
}

template <class Real>
void moments(Planes<const Real> block, Real* mean, Real* covariance, size_t covariance_stride) {
  const size_t planes = block.count;
  const size_t count = block.height * block.width;
  const size_t length = round_up(count, kLanes<Real>);
  const Scratch<Real> values(planes * length + kLanes<Real>);
  for (size_t p = 0; p < planes; ++p) flatten(block, p, values + p * length);
  for (size_t p = 0; p < planes; ++p) mean[p] = centre(values + p * length, count);

  // Tiles that hang over the last plane repeat it, and write the same sums again.
  const Real scale = 1 / static_cast<Real>(count);
  for (size_t j = 0; j < planes; j += kTileColumns) {
    size_t columns[kTileColumns];
    const Real* right[kTileColumns];
    for (size_t c = 0; c < kTileColumns; ++c) {
      columns[c] = smaller(j + c, planes - 1);
      right[c] = values + columns[c] * length;
    }
    for (size_t i = j; i < planes; i += kTileRows) {
      size_t rows[kTileRows];
      const Real* left[kTileRows];
      for (size_t r = 0; r < kTileRows; ++r) {
        rows[r] = smaller(i + r, planes - 1);
        left[r] = values + rows[r] * length;
      }
      sum_tile<Product, kTileRows, kTileColumns>(
          left, right, 0, length, [&](size_t r, size_t c, Real sum) {
            covariance[rows[r] * covariance_stride + columns[c]] = sum * scale;
            covariance[columns[c] * covariance_stride + rows[r]] = sum * scale;
          });
    }
  }
}

}  // namespace lglg::simd::LGLG_LEVEL
