#include <doctest/doctest.h>

#include <numeric>

#include "samples.hpp"

using namespace lglg;
using samples::relative_error;
using samples::uniform;

namespace {

size_t mirror(std::ptrdiff_t position, size_t size) {
  const auto extent = static_cast<std::ptrdiff_t>(size);
  while (position < 0 || position >= extent) {
    position = position < 0 ? -1 - position : 2 * extent - 1 - position;
  }
  return static_cast<size_t>(position);
}

Array<std::complex<double>, 3> convolve_plainly(const GaborBank& bank, View<const float, 2> image) {
  const auto kernels = bank.kernels();
  const size_t window = bank.window;
  const size_t height = image.shape(0);
  const size_t width = image.shape(1);
  const auto source = [&](size_t at, size_t tap, size_t size) {
    return mirror(static_cast<std::ptrdiff_t>(at + (window - 1) / 2 - tap), size);
  };
  Array<std::complex<double>, 3> out({bank.channels(), height, width});
  for (size_t i = 0; i < out.size(); ++i) {
    std::complex<double> sum = 0;
    for (size_t t = 0; t < window * window; ++t) {
      const double pixel = image[source(i / width % height, t / window, height)]
                                [source(i % width, t % window, width)];
      sum += kernels[i / image.size()].data()[t] * pixel;
    }
    out.data()[i] = sum;
  }
  return out;
}

}  // namespace

TEST_CASE("both Gabor convolutions equal the plain sum") {
  for (const size_t window : {1, 4, 9, 15}) {
    for (const size_t width : {1, 17, 33}) {
      const auto images = uniform<float, 3>({1, 6, width}, 0);
      GaborBank bank{4, 2, kPi, window};
      const auto expected = convolve_plainly(bank, images[0]);
      for (const auto convolution : {Convolution::direct, Convolution::fft}) {
        bank.convolution = convolution;
        CHECK(relative_error(bank.transform(images), expected) < 1e-5);
      }
    }
  }
}

TEST_CASE("Tan-Triggs is bounded and ignores gain") {
  for (const size_t width : {2, 15, 16, 49}) {
    const auto images = uniform<float, 3>({2, 11, width}, 0);
    const auto expected = tan_triggs(images);
    for (const float value : expected) REQUIRE(std::abs(value) < 10);
    for (float& pixel : images) pixel *= 255;
    CHECK(relative_error(tan_triggs(images), expected) < 1e-4);
  }
}

TEST_CASE_TEMPLATE("block moments equal the plain sums", Real, float, double) {
  for (const size_t block : {2, 7, 16, 17}) {
    const size_t channels = block % 5 + 3;
    const auto stacks = uniform<Real, 4>({1, channels, block, block}, 0);
    const auto moments = block_moments<Real>(stacks, block, block);
    const Array<double, 2> expected({channels, channels});
    for (size_t i = 0; i < expected.size(); ++i) {
      const Real* a = stacks[0][i / channels].data();
      const Real* b = stacks[0][i % channels].data();
      const auto count = static_cast<double>(block * block);
      const auto mean = [&](const Real* x) {
        return std::accumulate(x, x + block * block, 0.0) / count;
      };
      expected.data()[i] =
          std::inner_product(a, a + block * block, b, 0.0) / count - mean(a) * mean(b);
      CHECK(moments.mean[0][0][i / channels] == doctest::Approx(mean(a)));
    }
    CHECK(relative_error(moments.covariance, expected) < 1e-5);
  }
}

TEST_CASE_TEMPLATE("the lanes agree with Eigen", Real, float, double) {
  const double tolerance = sizeof(Real) == 4 ? 2e-4 : 1e-9;
  for (const size_t d : {1, 2, 5, 33}) {
    for (const double floor : {0.1, 1e-4}) {
      const auto matrices = samples::spd_matrices<Real>(17, d, floor);
      const auto means = uniform<Real, 2>({17, d}, 2);
      const auto logs = spd::logm<Real>(matrices, spd::Solver::eigen);
      CHECK(relative_error(spd::logm<Real>(matrices), logs) < tolerance);
      CHECK(relative_error(spd::expm<Real>(logs), matrices) < tolerance);
      CHECK(relative_error(spd::sqrtm<Real>(matrices),
                           spd::sqrtm<Real>(matrices, spd::Solver::eigen)) < tolerance);
      CHECK(relative_error(spd::embed_gaussian<Real>(means, matrices, 0.1),
                           spd::embed_gaussian<Real>(means, matrices, 0.1, spd::Solver::eigen)) <
            tolerance);
    }
  }
}

TEST_CASE_TEMPLATE("both distances from a multiple are the log of its factor", Real, float,
                   double) {
  constexpr size_t kSize = 9;
  const auto a = samples::spd_matrices<Real>(18, kSize);
  const auto b = samples::spd_matrices<Real>(18, kSize);
  for (Real& value : b) value *= 4;
  for (const auto metric : {spd::Metric::riemann, spd::Metric::logeuclid}) {
    const auto distances = spd::pairwise_distance<Real>(a, b, metric);
    for (size_t i = 0; i < 18; ++i) CHECK(distances[i][i] == doctest::Approx(3 * std::log(4.0)));
  }
}

TEST_CASE("bad input names its item") {
  const auto matrices = samples::spd_matrices<float>(20, 3);
  matrices[13][1][1] = -1;
  CHECK_THROWS_WITH_AS(spd::logm<float>(matrices),
                       "matrix 13 is not positive definite (it is indefinite or singular)",
                       InputError);
  const auto images = uniform<float, 3>({3, 15, 15}, 0);
  images[2][3][4] = NAN;
  CHECK_THROWS_WITH_AS(static_cast<void>(GLG{}.transform(images)), "image 2 holds NaN or infinity",
                       ImageError);
}

TEST_CASE("GLG is the same by every route") {
  const auto images = uniform<float, 3>({1, 33, 47}, 0);
  GLG descriptor;
  descriptor.stride = 9;
  const auto expected = descriptor.transform(images);
  CHECK(expected.size() == descriptor.dimension(33, 47));
  descriptor.solver = spd::Solver::eigen;
  descriptor.bank.convolution = Convolution::fft;
  CHECK(relative_error(descriptor.transform(images), expected) < 1e-4);
}
