#include "phase/shortlist.hpp"

#include <unordered_map>

#include "kernels/selection.hpp"
#include "simd/kernels.hpp"

namespace lglg::phase {
namespace {

using Faces = std::vector<const std::uint8_t*>;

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

/// Squeezes a value of zero or more into the band of a stage, so that later stages rank higher.
float in_stage(int stage, float value, float typical) {
  return static_cast<float>(stage) + value / (value + typical);
}

}  // namespace

Effort Effort::quick(size_t faces) {
  const size_t checked = std::clamp<size_t>(faces / 16, 24, 400);
  return {checked, checked / 3 + 8, 6};
}

Effort Effort::thorough(size_t faces) {
  const size_t checked = std::clamp<size_t>(faces / 4, 128, 2500);
  return {checked, checked / 3, std::clamp<size_t>(checked / 40, 16, 64)};
}

Funnel::Views::Views(const Probe& probe, const SignatureKind& kind,
                     std::vector<Placement> placements)
    : planes_(kind.planes), placements_(std::move(placements)), bytes_({size(), kind.bytes()}) {
  for (size_t v = 0; v < size(); ++v) {
    const auto [mirror, shift] = placements_[v];
    sample_signature(kind, probe.codes(mirror), mirror, shift, bytes_[v].data());
  }
}

Array<float, 2> Funnel::Views::scan(const std::uint8_t* const* faces, size_t count) const {
  Array<float, 2> scores({count, size()});
  simd::phase_kernels().scan_signatures({faces, count, bytes_.data(), size(), planes_},
                                        scores.data());
  return scores;
}

std::vector<float> Funnel::Views::peaks(const Faces& faces) const {
  constexpr size_t kChunk = 128;
  const float half_mean = 0.5F / static_cast<float>(size());
  std::vector<float> out(faces.size());
  for (size_t first = 0; first < faces.size(); first += kChunk) {
    const auto scores = scan(&faces[first], std::min(kChunk, faces.size() - first));
    for (size_t f = 0; f < scores.shape(0); ++f) {
      int best = 0;  // the scores are whole numbers, and integer loops are vectorised
      int sum = 0;
      for (const float score : scores[f]) {
        best = std::max(best, static_cast<int>(score));
        sum += static_cast<int>(score);
      }
      out[first + f] = static_cast<float>(best) - static_cast<float>(sum) * half_mean;
    }
  }
  return out;
}

std::vector<Placement> Funnel::Views::best_for(const Faces& faces, size_t count) const {
  const auto scores = scan(faces.data(), faces.size());
  std::vector<float> votes(size());
  for (size_t f = 0; f < faces.size(); ++f) {
    std::transform(votes.begin(), votes.end(), scores[f].begin(), votes.begin(), std::plus<>());
  }
  std::vector<Placement> best;
  for (const size_t view : highest(votes, count)) best.push_back(placements_[view]);
  return best;
}

Funnel::Funnel(Probe& probe, const Templates& templates) : probe_(probe), templates_(templates) {
  for (size_t k = 0; k < kSignatures.size(); ++k) {
    views_.emplace_back(probe, kSignatures[k], all_placements(kSignatures[k]));
    peaks_.push_back(scan_gallery(k));
  }
}

/// A large gallery cannot afford every view. But faces resemble each other enough for the
/// look-alikes in a sample to tell where the probe lies, so the views that they favour are kept.
std::vector<float> Funnel::scan_gallery(size_t kind) const {
  constexpr size_t kFullScan = 12'000;
  constexpr size_t kPilot = 1024;
  constexpr size_t kVoters = 16;
  const Faces& faces = templates_.signatures[kind];
  const Views& views = views_[kind];
  if (faces.size() <= kFullScan) return views.peaks(faces);

  Faces pilot(kPilot);
  for (size_t i = 0; i < kPilot; ++i) pilot[i] = faces[i * faces.size() / kPilot];
  Faces voters;
  for (const size_t voter : highest(views.peaks(pilot), kVoters)) voters.push_back(pilot[voter]);
  const size_t affordable = std::max(views.size() * kFullScan / faces.size(), views.size() / 8);
  return Views(probe_, kSignatures[kind], views.best_for(voters, affordable)).peaks(faces);
}

std::vector<float> Funnel::promises(const Effort& effort) const {
  std::vector<float> promises(peaks_[0].size());
  std::transform(peaks_[0].begin(), peaks_[0].end(), promises.begin(),
                 [](float peak) { return in_stage(0, peak, 8000); });

  std::unordered_map<size_t, Placement> placements;
  for (size_t k = 0; k < kSignatures.size(); ++k) {
    for (const size_t face : highest(peaks_[k], effort.checked)) {
      const Placement placement = views_[k].best_for({templates_.signatures[k][face]}, 1)[0];
      const float checked = in_stage(1, probe_.check(templates_.detail(face), placement), 30);
      if (checked <= promises[face]) continue;
      promises[face] = checked;
      placements[face] = placement;
    }
  }
  for (const size_t face : highest(promises, effort.estimated)) {
    promises[face] = in_stage(2, probe_.estimate(templates_.detail(face), placements[face]), 3);
  }
  return promises;
}

}  // namespace lglg::phase
