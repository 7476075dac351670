#include "engine/fusion.hpp"

#include "kernels/parallel.hpp"
#include "kernels/planes.hpp"
#include "phase/probe.hpp"

namespace lglg {

std::vector<float> network_bonus(const std::vector<float>& probe,
                                 const std::vector<const float*>& enrolled) {
  std::vector<float> cosines(enrolled.size());
  const float* own = probe.data();
  simd::kernels().floats.dot_products({&own, 1}, rows_of(enrolled), probe.size(), cosines.data(),
                                      0);
  return cosines;
}

Array<float, 2> fused_scores(size_t probes, const std::function<Face(size_t)>& probe_at,
                             const std::vector<const phase::Detail*>& details,
                             const std::vector<const float*>& embeddings, const Threads& threads) {
  Array<float, 2> out({probes, details.size()});
  parallel_for(probes, threads, [&](size_t p) {
    const Face face = probe_at(p);
    phase::Probe probe(face);
    const std::vector<float> totals = phase::score_all(probe, details);
    std::copy(totals.begin(), totals.end(), out[p].begin());
    if (face.embedding.empty()) return;
    const std::vector<float> bonus = network_bonus(face.embedding, embeddings);
    std::transform(totals.begin(), totals.end(), bonus.begin(), out[p].begin(), std::plus<>());
  });
  return out;
}

}  // namespace lglg
