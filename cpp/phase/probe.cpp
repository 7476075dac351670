#include "phase/probe.hpp"

#include <cmath>
#include <numeric>

#include "kernels/selection.hpp"
#include "lglg/gabor.hpp"
#include "simd/kernels.hpp"

namespace lglg::phase {
namespace {

using simd::kBlockSlots;
using simd::Shift;

/// The most that a block can agree on one code: half of its bits.
constexpr int kFullAgreement = 4 * simd::kSamples * 4;

/// In the search for the whole face's shift, only agreement above 15% counts.
constexpr int kHinge = 19;

/// A flat block agrees with nothing at any shift, which must not make its noise look significant.
constexpr float kLeastSpread = 0.05F;

constexpr float kTextureWeight = 1.5F;
constexpr float kMirrorCost = 0.03F;

struct Pose {
  double degrees, scale;
};
constexpr std::array<Pose, 5> kPoseTable{{{0, 1}, {6, 1}, {-6, 1}, {0, 1.07}, {0, 1 / 1.07}}};

/// Splits the codes into planes, turned and scaled about the centre. The nearest pixel will do:
/// the angles change too little to matter.
Array<std::uint8_t, 1> lay_out(const CodeImage& codes, bool mirror, Pose pose) {
  constexpr int kOne = 1 << 16;  // fixed point
  const auto fixed = [](double value) { return static_cast<int>(std::lround(value * kOne)); };
  const double cosine = std::cos(pose.degrees * kPi / 180) / pose.scale;
  const double sine = std::sin(pose.degrees * kPi / 180) / pose.scale;
  const double flip = mirror ? -1 : 1;
  constexpr double kCentreX = (kWidth - 1) / 2.0;
  constexpr double kCentreY = (kHeight - 1) / 2.0;
  const int step_x = fixed(flip * cosine);
  const int step_y = fixed(sine);

  Array<std::uint8_t, 1> planes({kFineCodes * simd::kProbeCode});
  std::fill(planes.begin(), planes.end(), kNeutral);
  const std::uint32_t* origin = codes.row(0);
  for (size_t y = 0; y < kHeight; ++y) {
    const double down = static_cast<double>(y) - kCentreY;
    const int start_x = fixed(kCentreX + 0.5 - flip * (cosine * kCentreX + sine * down));
    const int start_y = fixed(kCentreY + 0.5 - sine * kCentreX + cosine * down);
    std::uint8_t* row = planes.data() + simd::kProbeOrigin + y % 8 * 8 * simd::kProbePlane +
                        y / 8 * simd::kCellColumns;
    for (int phase = 0; phase < simd::kCell; ++phase, row += simd::kProbePlane) {
      std::array<std::uint32_t, simd::kCellColumns> words{};
      for (size_t cell = 0; cell < words.size(); ++cell) {
        const int x = static_cast<int>(cell) * simd::kCell + phase;
        words[cell] = origin[((start_y + x * step_y) >> 16) * CodeImage::kStride +
                             ((start_x + x * step_x) >> 16)];
      }
      for (size_t code = 0; code < kFineCodes; ++code) {
        std::transform(words.begin(), words.end(), row + code * simd::kProbeCode,
                       [&](std::uint32_t word) { return CodeImage::code(word, code); });
      }
    }
  }
  return planes;
}

/// The mean of cubes lets the blocks that match well decide, and those under cover count little.
template <class Value>
float mean_cube(Value value) {
  constexpr size_t kWays = 8;  // independent sums, which the compiler may vectorise
  std::array<float, kWays> sums{};
  for (size_t slot = 0; slot < kBlockSlots; slot += kWays) {
    for (size_t way = 0; way < kWays; ++way) {
      const float x = value(slot + way);
      sums[way] += x * x * x;
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F) / (kBlockRows * kBlockColumns);
}

}  // namespace

struct Probe::Alignment {
  Shift shift;                                 ///< of the whole face
  std::array<std::int16_t, kBlockSlots> best;  ///< each block's agreement, after its own move
  float score;
};

std::vector<Shift> shift_grid(int reach, int step, double bits) {
  std::vector<Shift> shifts;
  for (int y = -reach; y <= reach; y += step) {
    for (int x = -reach; x <= reach; x += step) {
      shifts.push_back({y, x, static_cast<int>(std::lround(bits * std::hypot(y, x)))});
    }
  }
  return shifts;
}

Probe::Probe(const Face& face)
    : features_(measure(face, Role::probe)), mirrored_texture_(mirrored(features_.texture)) {}

const std::uint8_t* Probe::planes(bool mirror, size_t pose) {
  auto& laid_out = planes_[2 * pose + (mirror ? 1 : 0)];
  if (laid_out.size() == 0) laid_out = lay_out(codes(mirror), mirror, kPoseTable[pose]);
  return laid_out.data();
}

float Probe::check(const Detail& detail, Placement placement) {
  static const auto near = shift_grid(4, 2, 0.02 * kFullAgreement);
  std::array<std::int16_t, kBlockSlots> best{};
  simd::kernels().best_shifts({detail.planes.data(), planes(placement.mirror, 0), 1,
                               placement.shift, near.data(), near.size()},
                              best.data());
  return mean_cube([&](size_t slot) { return static_cast<float>(best[slot]); });
}

Probe::Alignment Probe::align(const Detail& detail, bool mirror, size_t pose) {
  static const auto whole = shift_grid(16, 2);
  static const auto local = shift_grid(4, 1, 0.03 * kFineCodes * kFullAgreement);
  const std::uint8_t* probe = planes(mirror, pose);

  std::vector<std::uint32_t> totals(whole.size());
  std::array<float, kBlockSlots> squares{};
  simd::kernels().scan_shifts({detail.planes.data(), probe, 1, {}, whole.data(), whole.size()},
                              kHinge, totals.data(), squares.data());
  const auto winner = std::max_element(totals.begin(), totals.end()) - totals.begin();
  Alignment alignment{whole[static_cast<size_t>(winner)], {}, 0};
  simd::kernels().best_shifts(
      {detail.planes.data(), probe, kFineCodes, alignment.shift, local.data(), local.size()},
      alignment.best.data());

  // A block that agrees at many shifts, as an edge or a shadow does, says little. So each is
  // measured against its own spread over all shifts, which also makes one threshold fit all faces.
  const auto count = static_cast<float>(whole.size());
  alignment.score = std::cbrt(mean_cube([&](size_t slot) {
    const float spread = std::max(std::sqrt(squares[slot] / count), kLeastSpread * kFullAgreement);
    return static_cast<float>(alignment.best[slot]) / (kFineCodes * spread);
  }));
  return alignment;
}

float Probe::texture_score(const Detail& detail, Placement placement) const {
  const View<const float, 3> texture = placement.mirror ? mirrored_texture_ : features_.texture;
  const auto nearby = [](size_t kept, int shift, int offset, size_t count) {
    const int cells = (shift + simd::kCell / 2) >> 3;
    const int block = 2 * static_cast<int>(kept) + cells + offset;
    return static_cast<size_t>(std::clamp(block, 0, static_cast<int>(count) - 1));
  };
  float sum = 0;
  for (size_t block = 0; block < kKeptRows * kKeptColumns; ++block) {
    std::array<float, kTextureStride> kept{};
    std::copy_n(&detail.texture[block * kTextureStride], kTextureStride, kept.begin());
    std::array<const float*, 9> neighbours{};
    for (int n = 0; n < 9; ++n) {
      const size_t row = nearby(block / kKeptColumns, placement.shift.y, n / 3 - 1, kBlockRows);
      const size_t column =
          nearby(block % kKeptColumns, placement.shift.x, n % 3 - 1, kBlockColumns);
      neighbours[static_cast<size_t>(n)] = texture[row][column].data();
    }
    std::array<float, 9> cosines{};
    const float* own = kept.data();
    simd::kernels().floats.dot_products({neighbours.data(), neighbours.size()}, {&own, 1},
                                        kTextureStride, cosines.data(), 1);
    const float best = std::max(*std::max_element(cosines.begin(), cosines.end()) / 127, 0.0F);
    sum += best * best * best * best;
  }
  return std::sqrt(std::sqrt(sum / (kKeptRows * kKeptColumns)));
}

PairScore Probe::score(const Detail& detail) {
  const auto of_side = [&](bool mirror) {
    const Alignment alignment = align(detail, mirror, 0);
    const float texture = kTextureWeight * texture_score(detail, {mirror, alignment.shift});
    return PairScore{alignment.score, texture - (mirror ? kMirrorCost : 0), mirror};
  };
  const PairScore plain = of_side(false);
  const PairScore flipped = of_side(true);
  return flipped.total() > plain.total() ? flipped : plain;
}

PairScore Probe::refine(const Detail& detail, PairScore score) {
  for (size_t pose = 1; pose < kPoses; ++pose) {
    const float phase = align(detail, score.mirror, pose).score;
    if (phase > score.phase) score = {phase, score.rest, score.mirror, pose};
  }
  return score;
}

Array<float, 2> Probe::agreement(const Detail& detail, const PairScore& score) {
  const Alignment alignment = align(detail, score.mirror, score.pose);
  Array<float, 2> map({kBlockRows, kBlockColumns});
  for (size_t row = 0; row < kBlockRows; ++row) {
    for (size_t column = 0; column < kBlockColumns; ++column) {
      const float bits = alignment.best[simd::block_slot(row, column)];
      map[row][column] = bits / (kFineCodes * kFullAgreement);
    }
  }
  return map;
}

std::vector<float> score_all(Probe& probe, const std::vector<const Detail*>& details) {
  std::vector<PairScore> scores(details.size());
  std::vector<float> totals(details.size());
  for (size_t i = 0; i < details.size(); ++i) {
    scores[i] = probe.score(*details[i]);
    totals[i] = scores[i].total();
  }
  for (const size_t i : highest(totals, kFinalists)) {
    totals[i] = probe.refine(*details[i], scores[i]).total();
  }
  return totals;
}

}  // namespace lglg::phase
