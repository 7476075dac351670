#include "gallery/matcher.hpp"

#include <cmath>
#include <limits>
#include <unordered_set>

namespace lglg {

std::vector<Hit> best_people(std::vector<Hit> hits, const FaceSet& faces, size_t count) {
  for (Hit& hit : hits) {  // only a forged file gives NaN, but it would break the heap
    if (std::isnan(hit.score)) hit.score = std::numeric_limits<float>::lowest();
  }
  const auto worse = [](const Hit& a, const Hit& b) {
    return a.score < b.score || (a.score == b.score && a.face > b.face);
  };
  std::make_heap(hits.begin(), hits.end(), worse);
  std::vector<Hit> best;
  std::unordered_set<std::uint32_t> seen;
  for (; !hits.empty() && best.size() < count; hits.pop_back()) {
    std::pop_heap(hits.begin(), hits.end(), worse);
    if (seen.insert(faces.person_of[hits.back().face]).second) best.push_back(hits.back());
  }
  return best;
}

}  // namespace lglg
