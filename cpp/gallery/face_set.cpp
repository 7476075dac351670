#include "gallery/face_set.hpp"

#include <nlohmann/json.hpp>

#include "engine/landmarks.hpp"
#include "kernels/checks.hpp"

namespace lglg {
namespace {

std::vector<float> floats_of(const Table& table, size_t row) {
  const auto* values = table.row<float>(row);
  const size_t count = table.width() / sizeof(float);
  return {values, values + count};
}

}  // namespace

FaceSet::FaceSet(const Method& method)
    : height(method.height),
      width(method.width),
      crops(height * width),
      keypoints(method.descriptor == Descriptor::keypoint_gaussian ? 2 * kKeypoints * sizeof(float)
                                                                   : 0),
      embeddings(method.embedding * sizeof(float)) {}

Face FaceSet::face(size_t index) const {
  const Bytes crop = crops[index];
  return {height,
          width,
          {crop.begin(), crop.end()},
          floats_of(keypoints, index),
          floats_of(embeddings, index)};
}

void FaceSet::append(const Face& face, std::uint32_t person) {
  crops.append(face.crop.data());
  keypoints.append(keypoints_of(face).data());
  embeddings.append(face.embedding.data());
  person_of.push_back(person);
}

std::vector<bool> FaceSet::remove(const std::string& person) {
  const auto found = std::find(people.begin(), people.end(), person);
  const auto gone = static_cast<std::uint32_t>(found - people.begin());
  if (found != people.end()) people.erase(found);
  std::vector<bool> keep;
  std::vector<std::uint32_t> renumbered;
  for (const std::uint32_t index : person_of) {
    keep.push_back(index != gone);
    if (index != gone) renumbered.push_back(index > gone ? index - 1 : index);
  }
  person_of = std::move(renumbered);
  for (Table* table : {&crops, &keypoints, &embeddings}) table->filter(keep);
  return keep;
}

void check_name(const std::string& name) {
  constexpr size_t kMaxBytes = 1024;
  require(name.find_first_not_of(" \t\r\n") != std::string::npos, "a person's name is empty");
  require(name.size() <= kMaxBytes, "a person's name is past the limit of ", kMaxBytes, " bytes");
  require(name.find('\0') == std::string::npos, "a person's name holds a NUL character");
  if (std::all_of(name.begin(), name.end(), [](char c) { return (c & 0x80) == 0; })) return;
  try {
    static_cast<void>(nlohmann::json(name).dump());
  } catch (const nlohmann::json::type_error&) {
    throw InputError(text("the name '", name, "' is not UTF-8"));
  }
}

}  // namespace lglg
