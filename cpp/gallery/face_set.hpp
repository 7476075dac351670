#pragma once

#include <string>
#include <vector>

#include "lglg/method.hpp"
#include "storage/table.hpp"

namespace lglg {

/// Named faces, from which everything else in a gallery can be derived again.
struct FaceSet {
  explicit FaceSet(const Method& method);

  [[nodiscard]] size_t size() const { return person_of.size(); }
  [[nodiscard]] const std::string& name_of(size_t face) const { return people[person_of[face]]; }
  [[nodiscard]] Face face(size_t index) const;

  /// `person` is an index into `people`.
  void append(const Face& face, std::uint32_t person);

  /// Drops a person, who need not be there, and returns which faces stay.
  std::vector<bool> remove(const std::string& person);

  size_t height, width;
  std::vector<std::string> people;
  std::vector<std::uint32_t> person_of;
  Table crops, keypoints, embeddings;  ///< the last two have no width unless the method uses them
};

/// Throws InputError unless the name is UTF-8 text that a gallery can store.
void check_name(const std::string& name);

}  // namespace lglg
