// Score fusion of the default method with a deep network.
#pragma once

#include <vector>

#include "lglg/execution.hpp"
#include "phase/template.hpp"

namespace lglg {

/// What the network adds to the default method's score of each enrolled face.
std::vector<float> network_bonus(const std::vector<float>& probe,
                                 const std::vector<const float*>& enrolled);

/// (probes, faces): the default method's score of every pair, with the bonus of any network.
Array<float, 2> fused_scores(size_t probes, const std::function<Face(size_t)>& probe_at,
                             const std::vector<const phase::Detail*>& details,
                             const std::vector<const float*>& embeddings, const Threads& threads);

}  // namespace lglg
