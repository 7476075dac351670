#include "phase/shortlist.hpp"

#include <numeric>

#include "kernels/selection.hpp"
#include "simd/kernels.hpp"

namespace lglg::phase {
namespace {

using Faces = std::vector<const std::uint8_t*>;

/// The probe's signature at each of some placements.
class Views {
 public:
  Views(const Probe& probe, const SignatureKind& kind, std::vector<Placement> placements)
      : kind_(kind),
        placements_(std::move(placements)),
        bytes_({placements_.size(), kind.bytes()}) {
    for (size_t v = 0; v < size(); ++v) {
      const auto [mirror, shift] = placements_[v];
      sample_signature(kind, probe.codes(mirror), mirror, shift, bytes_[v].data());
    }
  }

  [[nodiscard]] size_t size() const { return placements_.size(); }
  [[nodiscard]] Placement placement(size_t view) const { return placements_[view]; }

  /// (count, views)
  [[nodiscard]] Array<std::uint16_t, 2> scan(const std::uint8_t* const* faces, size_t count) const {
    Array<std::uint16_t, 2> scores({count, size()});
    simd::kernels().scan_signatures({faces, count, bytes_.data(), size(), kind_.planes},
                                    scores.data());
    return scores;
  }

  /// How far each face's best view stands out. A face that suits every view is merely average.
  [[nodiscard]] std::vector<float> peaks(const Faces& faces) const {
    constexpr size_t kChunk = 512;
    std::vector<float> out(faces.size());
    for (size_t first = 0; first < faces.size(); first += kChunk) {
      const auto scores = scan(&faces[first], std::min(kChunk, faces.size() - first));
      for (size_t f = 0; f < scores.shape(0); ++f) {
        int best = 0;
        int sum = 0;
        for (const int score : scores[f]) {
          best = std::max(best, score);
          sum += score;
        }
        out[first + f] =
            static_cast<float>(best) - static_cast<float>(sum) / static_cast<float>(2 * size());
      }
    }
    return out;
  }

 private:
  const SignatureKind& kind_;
  std::vector<Placement> placements_;
  Array<std::uint8_t, 2> bytes_;
};

std::vector<Placement> all_placements(const SignatureKind& kind) {
  std::vector<Placement> placements;
  for (const bool mirror : {false, true}) {
    if (mirror && !kind.mirrors) break;
    for (const simd::Shift shift : shift_grid(kind.reach, kind.step)) {
      placements.push_back({mirror, shift});
    }
  }
  return placements;
}

/// A large gallery cannot afford every view. But faces resemble each other enough for the
/// look-alikes in a sample to tell where the probe lies.
std::vector<Placement> likely_placements(const Views& views, const Faces& faces, size_t count) {
  constexpr size_t kPilot = 1024;
  constexpr size_t kVoters = 16;
  Faces pilot(kPilot);
  for (size_t i = 0; i < kPilot; ++i) pilot[i] = faces[i * faces.size() / kPilot];
  std::vector<unsigned> votes(views.size());
  for (const size_t voter : highest(views.peaks(pilot), kVoters)) {
    const auto scores = views.scan(&pilot[voter], 1);
    std::transform(votes.begin(), votes.end(), scores.begin(), votes.begin(), std::plus<>());
  }
  std::vector<Placement> placements;
  for (const size_t view : highest(votes, count)) placements.push_back(views.placement(view));
  return placements;
}

/// Up to this size every view is tried. Past it their number falls, to hold the time, until an
/// eighth of them is left.
constexpr size_t kFullScan = 12'000;

std::vector<float> scan_gallery(const Probe& probe, const SignatureKind& kind, const Views& views,
                                const Faces& faces) {
  if (faces.size() <= kFullScan) return views.peaks(faces);
  const size_t affordable = std::max(views.size() * kFullScan / faces.size(), views.size() / 8);
  return Views(probe, kind, likely_placements(views, faces, affordable)).peaks(faces);
}

}  // namespace

std::vector<float> promise(Probe& probe, const Templates& templates) {
  const size_t total = templates.signatures[0].size();
  const size_t checked = std::clamp<size_t>(total / 16, 192, 1024);
  std::vector<float> promises;
  for (size_t k = 0; k < kSignatures.size(); ++k) {
    const Faces& faces = templates.signatures[k];
    const Views views(probe, kSignatures[k], all_placements(kSignatures[k]));
    const std::vector<float> peaks = scan_gallery(probe, kSignatures[k], views, faces);
    if (promises.empty()) {  // below zero, where no checked face is
      promises.resize(total);
      std::transform(peaks.begin(), peaks.end(), promises.begin(),
                     [](float peak) { return -1 / (peak + 1); });
    }
    for (const size_t face : highest(peaks, checked)) {
      const auto scores = views.scan(&faces[face], 1);
      const auto best = std::max_element(scores.begin(), scores.end()) - scores.begin();
      const Placement placement = views.placement(static_cast<size_t>(best));
      promises[face] = std::max(promises[face], probe.check(templates.detail(face), placement));
    }
  }
  return promises;
}

}  // namespace lglg::phase
