// Changing who is in a gallery, and keeping its model and templates in step.
#include <unordered_map>

#include "engine/describe.hpp"
#include "engine/resample.hpp"
#include "gallery/contents.hpp"
#include "kernels/checks.hpp"

namespace lglg {
namespace {

/// A fit on this many faces takes a fraction of a second, so it is simply redone at every change.
constexpr size_t kAlwaysRefit = 128;

/// Larger sets are sampled, which bounds the time of a fit and the size of the model.
constexpr size_t kMaxFitted = 2000;

/// Adds to a set of faces, and finds its names and crops in constant time.
class Registrar {
 public:
  explicit Registrar(FaceSet& faces) : faces_(faces) {}

  bool add(const Face& face, const std::string& person) {
    check_name(person);
    require<ImageError>(!face.blank(), "the image is blank");
    catch_up();
    const auto [first, last] = by_crop_.equal_range(checksum(bytes_of(face.crop)));
    for (auto twin = first; twin != last; ++twin) {
      if (!std::equal(face.crop.begin(), face.crop.end(), faces_.crops[twin->second].begin()))
        continue;
      const std::string& owner = faces_.name_of(twin->second);
      require<ImageError>(owner == person, "the same image is already enrolled as '", owner,
                          "', so it cannot be '", person, "'");
      return false;
    }
    const auto [entry, is_new] = by_name_.emplace(person, faces_.people.size());
    if (is_new) faces_.people.push_back(person);
    faces_.append(face, static_cast<std::uint32_t>(entry->second));
    return true;
  }

  std::vector<bool> remove(const std::string& person) {
    by_name_.clear();
    by_crop_.clear();
    return faces_.remove(person);
  }

 private:
  void catch_up() {
    for (size_t i = by_name_.size(); i < faces_.people.size(); ++i) by_name_[faces_.people[i]] = i;
    for (size_t i = by_crop_.size(); i < faces_.size(); ++i) {
      by_crop_.emplace(faces_.crops.checksum_of(i), i);
    }
  }

  FaceSet& faces_;
  std::unordered_map<std::string, size_t> by_name_;
  std::unordered_multimap<std::uint64_t, size_t> by_crop_;
};

/// The faces to fit on: those of people spread evenly over the set. People stay whole, up to a
/// share of the sample, because LDA learns from how one person's faces differ.
std::vector<size_t> fitting_sample(const FaceSet& faces) {
  const size_t quota = faces.size() <= kMaxFitted ? kMaxFitted : kMaxFitted / 20;
  std::vector<size_t> taken(faces.people.size());
  std::vector<size_t> sample;
  for (size_t i = 0; i < faces.size(); ++i) {
    if (taken[faces.person_of[i]]++ < quota) sample.push_back(i);
  }
  const size_t step = std::max<size_t>((sample.size() + kMaxFitted - 1) / kMaxFitted, 1);
  const auto skipped = [&](size_t face) { return faces.person_of[face] % step != 0; };
  sample.erase(std::remove_if(sample.begin(), sample.end(), skipped), sample.end());
  sample.resize(std::min(sample.size(), kMaxFitted));
  return sample;
}

void fit(detail::Contents& contents, const FaceSet& source, const Learner& learner,
         const Threads& threads) {
  std::vector<Face> faces;
  std::vector<std::string> people;
  for (const size_t index : fitting_sample(source)) {
    faces.push_back(source.face(index));
    people.push_back(source.name_of(index));
  }
  const auto features = contents.method.describe(faces, threads);
  contents.use_model(learner(features, people), source.size());
  if (&source == &contents.enrolled &&
      faces.size() == source.size()) {  // no need to describe twice
    const auto vectors = contents.method.project(features, contents.model, threads);
    contents.templates[0].append(vectors.data(), faces.size());
  }
}

void encode_the_rest(detail::Contents& contents, const Threads& threads) {
  constexpr size_t kBatch = 504;
  const size_t total = contents.enrolled.size();
  for (size_t first = contents.templates[0].size(); first < total; first += kBatch) {
    std::vector<Face> faces;
    for (size_t i = first; i < std::min(first + kBatch, total); ++i) {
      faces.push_back(contents.enrolled.face(i));
    }
    contents.matcher->encode(faces, contents.templates, threads);
  }
}

/// Takes the templates of the face enrolled last from encode_ahead(), if they can be used.
void adopt_encoding(detail::Contents& contents, const std::vector<std::uint8_t>& encoding) {
  size_t expected = 0;
  for (const Table& table : contents.templates) expected += table.width();
  const bool in_step = contents.templates[0].size() + 1 == contents.enrolled.size();
  if (!in_step || !contents.method.learner.empty() || encoding.size() != expected) return;
  const std::uint8_t* part = encoding.data();
  for (Table& table : contents.templates) {
    table.append(part);
    part += table.width();
  }
}

}  // namespace

void encode_ahead(const Method& method, Face& face) {
  if (!method.learner.empty() || face.embedding.size() != method.embedding) return;
  check_face(method, face);
  detail::Contents contents(method);
  face.encoding.clear();
  contents.matcher->encode({face}, contents.templates, {});
  for (const Table& table : contents.templates) {
    face.encoding.insert(face.encoding.end(), table[0].begin(), table[0].end());
  }
}

struct Gallery::Edit::Draft {
  explicit Draft(const Gallery& original)
      : gallery(original),
        contents(*original.contents_),
        enrolled(contents.enrolled),
        training(contents.training) {}

  Gallery gallery;
  detail::Contents contents;
  Registrar enrolled, training;
  bool grown = false, refit = false, removed = false;
};

Gallery::Edit::Edit(const Gallery& gallery) : draft_(std::make_unique<Draft>(gallery)) {}
Gallery::Edit::~Edit() = default;

Gallery::Edit::Draft& Gallery::Edit::draft() {
  require<std::logic_error>(draft_ != nullptr, "this edit is already finished");
  return *draft_;
}

bool Gallery::Edit::enroll(const Face& face, const std::string& person) {
  check_face(draft().contents.method, face);
  const bool added = draft().enrolled.add(face, person);
  if (added && !face.encoding.empty()) adopt_encoding(draft().contents, face.encoding);
  draft().grown |= added;
  return added;
}

bool Gallery::Edit::train(const Face& face, const std::string& person) {
  const Method& method = draft().contents.method;
  require(!method.learner.empty(), method.name, " learns nothing, so it takes no training images");
  check_face(method, face);
  const bool added = draft().training.add(face, person);
  draft().refit |= added;
  return added;
}

void Gallery::Edit::remove(const std::string& person) {
  detail::Contents& contents = draft().contents;
  const size_t before = contents.enrolled.size() + contents.training.size();
  const std::vector<bool> keep = draft().enrolled.remove(person);
  draft().training.remove(person);
  require(contents.enrolled.size() + contents.training.size() < before, "nobody named '", person,
          "' is enrolled");
  for (Table& table : contents.templates) table.filter(keep);
  if (contents.fitted_on > 0) contents.use_model({}, 0);
  draft().removed = true;
}

void Gallery::Edit::refit() {
  draft().refit = true;
}

Gallery Gallery::Edit::finish(const Threads& threads, const Learner& learner) {
  Draft& changes = draft();
  const auto finished = std::move(draft_);
  detail::Contents& contents = changes.contents;
  const bool trained = contents.training.size() > 0;
  const FaceSet& source = trained ? contents.training : contents.enrolled;
  const bool outgrown =
      source.size() >= 2 * contents.fitted_on || (!trained && source.size() <= kAlwaysRefit);
  const bool wanted = changes.refit || (changes.grown && outgrown);
  if (learner && !contents.method.learner.empty() && source.size() > 0 &&
      (wanted || changes.removed)) {
    try {
      fit(contents, source, learner, threads);
    } catch (const InputError&) {
      if (wanted) throw;  // a removal stands even if too few people are left to learn from
    }
  }
  encode_the_rest(contents, threads);
  changes.gallery.contents_ = std::make_shared<const detail::Contents>(std::move(contents));
  return std::move(changes.gallery);
}

Gallery Gallery::with_method(const Method& method, const Threads& threads) const {
  Gallery empty(method, settings_);
  empty.revisions_ = revisions_;
  Edit edit(empty);
  const auto converted = [&](const FaceSet& faces, size_t index) {
    Face face = resized(faces.face(index), method.height, method.width);
    if (method.embedding == 0) face.embedding.clear();
    return face;
  };
  const FaceSet& enrolled = contents_->enrolled;
  const FaceSet& training = contents_->training;
  for (size_t i = 0; i < enrolled.size(); ++i)
    edit.enroll(converted(enrolled, i), enrolled.name_of(i));
  for (size_t i = 0; i < training.size() && !method.learner.empty(); ++i) {
    edit.train(converted(training, i), training.name_of(i));
  }
  return edit.finish(threads);
}

bool Gallery::enroll(const Face& face, const std::string& person) {
  Edit edit(*this);
  const bool added = edit.enroll(face, person);
  *this = edit.finish();
  return added;
}

void Gallery::remove(const std::string& person, const Threads& threads) {
  Edit edit(*this);
  edit.remove(person);
  *this = edit.finish(threads);
}

}  // namespace lglg
