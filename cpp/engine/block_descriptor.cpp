#include "engine/block_descriptor.hpp"

#include <cmath>

#include "kernels/checks.hpp"
#include "kernels/parallel.hpp"
#include "kernels/spd_solve.hpp"

namespace lglg {

/// Takes blocks one at a time, and passes them on whenever they fill the widest SIMD register.
template <class Real>
class BlockDescriptor::Pipeline {
 public:
  Pipeline(const BlockDescriptor& owner, float* out)
      : owner_(owner),
        d_(owner.matrix_size()),
        matrices_({kGroup, d_, d_}),
        results_({kGroup, d_, d_}),
        mean_(d_),
        out_(out) {}

  void add(simd::Planes<const float> block) {
    const auto matrix = matrices_[waiting_];
    const bool gaussian = owner_.form_ == BlockForm::gaussian;
    const double ridge = owner_.parameters_.ridge;
    moments(block, gaussian ? matrix[d_ - 1].data() : mean_.data(), matrix.data());
    if (gaussian) {
      spd::complete_gaussian(matrix, ridge);
    } else {
      for (size_t i = 0; i < d_; ++i) matrix[i][i] += static_cast<Real>(ridge);
    }
    if (++waiting_ == kGroup) flush();
  }

  void flush() {
    if (const auto failure = apply_form()) {
      throw ImageError(text("the covariance of block ", done_ + failure->index, " ",
                            failure->defect, "; use a larger ridge"));
    }
    for (size_t i = 0; i < waiting_; ++i) {
      float* target = out_ + (done_ + i) * owner_.values_per_block();
      if (owner_.form_ == BlockForm::cholesky_factor) {
        std::copy_n(results_[i].data(), d_ * d_, target);
      } else {
        spd::vectorise<Real>(results_[i], target);
      }
    }
    done_ += waiting_;
    waiting_ = 0;
  }

 private:
  static constexpr size_t kGroup = 16;

  void moments(simd::Planes<const float> block, Real* mean, Real* covariance) const {
    if constexpr (std::is_same_v<Real, float>) {
      simd::kernels().floats.moments(block, mean, covariance, d_);
    } else {
      const PlaneBuffer<double> wide(block.count, block.height, block.width);
      for (size_t p = 0; p < block.count; ++p) {
        for (size_t y = 0; y < block.height; ++y) {
          const float* row = block.data + p * block.plane_stride + y * block.row_stride;
          std::copy_n(row, block.width, wide.row(p, y));
        }
      }
      simd::kernels().doubles.moments(wide.window(0, 0, block.height, block.width), mean,
                                      covariance, d_);
    }
  }

  [[nodiscard]] std::optional<spd::Failure> apply_form() const {
    if (owner_.form_ == BlockForm::cholesky_factor) {
      for (size_t i = 0; i < waiting_; ++i) {
        if (const auto defect = spd::cholesky(matrices_[i].data(), d_, results_[i].data())) {
          return spd::Failure{i, defect};
        }
      }
      return std::nullopt;
    }
    const auto function = owner_.form_ == BlockForm::gaussian ? spd::MatrixFunction::gaussian
                                                              : spd::MatrixFunction::log;
    return spd::solve<Real>(function, owner_.parameters_.solver, matrices_.slice(0, waiting_),
                            results_.slice(0, waiting_));
  }

  const BlockDescriptor& owner_;
  size_t d_;
  Array<Real, 3> matrices_, results_;
  std::vector<Real> mean_;
  float* out_;
  size_t waiting_ = 0, done_ = 0;
};

BlockDescriptor::BlockDescriptor(const GLG& parameters, BlockForm form)
    : parameters_(parameters), form_(form), filter_(parameters.bank) {
  if (parameters_.stride == 0) parameters_.stride = parameters_.block;
  require_within("block", parameters_.block, 2, 4096);
  require_within("stride", parameters_.stride, 1, 4096);
  require_within("ridge", parameters_.ridge, 0, 1e6);
  require_within("orientations times scales", filter_.channels(), 1, 256);
}

size_t BlockDescriptor::matrix_size() const {
  return filter_.channels() + (form_ == BlockForm::gaussian ? 1 : 0);
}

size_t BlockDescriptor::values_per_block() const {
  const size_t d = matrix_size();
  return form_ == BlockForm::cholesky_factor ? d * d : spd::triangle_size(d);
}

BlockGrid BlockDescriptor::grid(size_t height, size_t width) const {
  return {height, width, parameters_.block, parameters_.stride};
}

void BlockDescriptor::describe(View<const float, 2> image, float* out) const {
  const auto [height, width] = image.shape();
  const BlockGrid blocks = grid(height, width);
  // A tile should stay in cache. But overlapping blocks share their pixels, and an FFT pays for
  // its border, so both want tall tiles.
  const size_t tall = filter_.uses_fft(height, width) ? 8 * parameters_.bank.window + 128
                      : blocks.stride < blocks.block  ? 10 * blocks.block
                                                      : 0;
  const size_t rows = std::max<size_t>(tall / blocks.stride, 1);
  constexpr size_t kCachedWidth = 192;
  const size_t widest =
      tall > 0 ? blocks.columns : std::max<size_t>(kCachedWidth / blocks.stride, 1);
  const size_t pieces = (blocks.columns + widest - 1) / widest;
  const size_t columns = (blocks.columns + pieces - 1) / pieces;

  std::vector<Tile> tiles;
  for (size_t row = 0; row < blocks.rows; row += rows) {
    for (size_t column = 0; column < blocks.columns; column += columns) {
      tiles.push_back({blocks.top + row * blocks.stride, blocks.left + column * blocks.stride,
                       std::min(rows, blocks.rows - row),
                       std::min(columns, blocks.columns - column)});
    }
  }
  describe_tiles(image, tiles, out);
}

void BlockDescriptor::describe_around(View<const float, 2> image, const std::vector<float>& centres,
                                      float* out) const {
  const size_t block = parameters_.block;
  const auto start = [&](float centre, size_t size) {
    const float ideal = std::round(centre - static_cast<float>(block - 1) / 2);
    return static_cast<size_t>(std::clamp(ideal, 0.0F, static_cast<float>(size - block)));
  };
  std::vector<Tile> tiles;
  for (size_t i = 0; i < centres.size(); i += 2) {
    tiles.push_back(
        {start(centres[i + 1], image.shape(0)), start(centres[i], image.shape(1)), 1, 1});
  }
  describe_tiles(image, tiles, out);
}

void BlockDescriptor::describe_tiles(View<const float, 2> image, const std::vector<Tile>& tiles,
                                     float* out) const {
  const size_t block = parameters_.block;
  const size_t stride = parameters_.stride;
  const auto extent = [&](size_t blocks) { return (blocks - 1) * stride + block; };
  const PlaneBuffer<float> padded = filter_.pad(image);
  PlaneBuffer<float> magnitudes(filter_.channels(), extent(tiles[0].rows),
                                extent(tiles[0].columns));
  const auto run = [&](auto pipeline) {
    for (const Tile& tile : tiles) {
      filter_.apply(padded, {tile.top, tile.left, extent(tile.rows), extent(tile.columns)},
                    magnitudes);
      for (size_t i = 0; i < tile.rows * tile.columns; ++i) {
        pipeline.add(
            magnitudes.window(i / tile.columns * stride, i % tile.columns * stride, block, block));
      }
    }
    pipeline.flush();
  };
  // Tan-Triggs bounds the magnitudes, and so the rounding of a float covariance. A ridge this large
  // hides it; a smaller one needs double.
  constexpr double kLeastFloatRidge = 0.01;
  if (parameters_.ridge >= kLeastFloatRidge) {
    run(Pipeline<float>(*this, out));
  } else {
    run(Pipeline<double>(*this, out));
  }
}

Array<float, 2> normalise_light(View<const float, 2> image) {
  Array<float, 2> out(image.shape());
  simd::kernels().tan_triggs(image.data(), image.shape(0), image.shape(1), out.data());
  return out;
}

size_t GLG::dimension(size_t height, size_t width) const {
  const BlockDescriptor descriptor(*this, BlockForm::gaussian);
  return descriptor.grid(height, width).count() * descriptor.values_per_block();
}

Array<float, 2> GLG::transform(View<const float, 3> images, const Threads& threads) const {
  const BlockDescriptor descriptor(*this, BlockForm::gaussian);
  const size_t blocks = descriptor.grid(images.shape(1), images.shape(2)).count();
  Array<float, 2> out({images.shape(0), blocks * descriptor.values_per_block()});
  parallel_for(images.shape(0), threads, [&](size_t i) {
    require_values(images[i], Sign::non_negative, "image ", i);
    naming_image(i, [&] { descriptor.describe(normalise_light(images[i]), out[i].data()); });
  });
  return out;
}

}  // namespace lglg
