#pragma once

#include "gallery/matcher.hpp"
#include "lglg/gallery.hpp"

namespace lglg::detail {

/// Everything in a gallery but its settings. Galleries share it, and an Edit changes a copy.
struct Contents {
  explicit Contents(const Method& method);

  /// Switches to a model that was fitted on `faces` faces, and drops the templates of the last.
  void use_model(const Model& fitted, size_t faces);

  [[nodiscard]] Enrolled searchable() const { return {enrolled, templates}; }

  Method method;
  FaceSet enrolled, training;
  Model model;
  size_t fitted_on = 0;
  std::shared_ptr<const Matcher> matcher;
  std::vector<Table> templates;  ///< one for each of the matcher's parts
};

}  // namespace lglg::detail
