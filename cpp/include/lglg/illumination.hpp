#pragma once

#include "lglg/array.hpp"
#include "lglg/execution.hpp"

namespace lglg {

/// Tan-Triggs normalisation of (n, H, W) non-negative images: gamma, a difference of Gaussians and
/// contrast equalisation. The result has the same shape, lies in (-10, 10) and ignores gain.
LGLG_API Array<float, 3> tan_triggs(View<const float, 3> images, const Threads& threads = {});

}  // namespace lglg
