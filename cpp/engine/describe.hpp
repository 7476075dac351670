#pragma once

#include "lglg/method.hpp"

namespace lglg {

/// Throws InputError unless the face has the size, key points and embedding that the method needs.
void check_face(const Method& method, const Face& face);

}  // namespace lglg
