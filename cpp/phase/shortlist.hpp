// Finding the few faces of a gallery that are worth a full score.
#pragma once

#include <functional>

#include "phase/probe.hpp"

namespace lglg::phase {

/// A gallery's templates, as the search reads them.
struct Templates {
  std::array<std::vector<const std::uint8_t*>, kSignatures.size()> signatures;
  std::function<const Detail&(size_t face)> detail;
};

inline constexpr size_t kShortlist = 24;

/// How promising each face is. The best few hundred by signature are checked against their detail,
/// and rank above the rest.
std::vector<float> promise(Probe& probe, const Templates& templates);

}  // namespace lglg::phase
