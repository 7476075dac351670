// When a probe is given a name.
#pragma once

#include "lglg/gallery.hpp"

namespace lglg {

/// The evidence that only the given share of strangers reach with any of `faces` enrolled faces.
double threshold_for(double false_accept_rate, size_t faces);

void check_false_accept_rate(double rate);

}  // namespace lglg
