#include "gallery/matcher.hpp"

#include <cmath>
#include <limits>
#include <unordered_set>

#include "kernels/selection.hpp"

namespace lglg {

std::vector<Hit> best_people(std::vector<float> scores, const std::vector<std::uint32_t>& person_of,
                             size_t count) {
  for (float& score : scores) {  // only a forged file gives NaN, but it would break the order
    score = std::isnan(score) ? std::numeric_limits<float>::lowest() : score;
  }
  for (size_t looked_at = 4 * std::min(count, scores.size());; looked_at *= 8) {
    std::vector<Hit> best;
    std::unordered_set<std::uint32_t> seen;
    for (const size_t face : highest(scores, looked_at)) {
      if (seen.insert(person_of[face]).second) best.push_back({face, scores[face]});
      if (best.size() == count) return best;
    }
    if (looked_at >= scores.size()) return best;
  }
}

}  // namespace lglg
