// Applying a fitted model to descriptors, and scoring the templates that result.
#pragma once

#include "kernels/planes.hpp"
#include "lglg/method.hpp"

namespace lglg {

/// The number of floats in a template. Throws InputError if the model does not fit the method.
size_t template_length(const Method& method, const Model& model);

/// Method::compare, for enrolled templates that need not lie side by side.
Array<float, 2> compare_templates(const Method& method, View<const float, 2> probes,
                                  simd::Rows<float> enrolled, const Threads& threads);

/// Scales to unit length, unless the vector is zero.
void normalise(View<float, 1> vector);

}  // namespace lglg
