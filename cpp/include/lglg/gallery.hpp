// Enrolled faces, and finding a probe among them.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lglg/method.hpp"

namespace lglg {

inline constexpr double kDefaultFalseAcceptRate = 0.01;

struct Candidate {
  std::string person;
  float score;  ///< in the method's own units; higher is more alike
};

struct Match {
  /// The first candidate, if the evidence reaches the threshold.
  std::optional<std::string> person{};

  /// The nearest people, best first. Empty for a blank probe or an empty gallery.
  std::vector<Candidate> candidates{};

  /// How well the probe agrees with the first candidate, on one scale for all methods.
  float evidence = 0;
  float threshold = 0;
};

struct Verification {
  bool same;
  float evidence, threshold;
};

/// Whether two faces, cropped for any method, show one person. It needs no gallery.
LGLG_API Verification verify(const Face& a, const Face& b,
                             double false_accept_rate = kDefaultFalseAcceptRate);

/// A grid of overlapping regions over `a`: how well each is found again in `b`, from 0 to 1.
LGLG_API Array<float, 2> agreement(const Face& a, const Face& b);

/// Does the work of enrolling a face now, as on another machine, and keeps the result in the face.
/// It does nothing for a method with a learner, whose templates depend on the gallery's model.
LGLG_API void encode_ahead(const Method& method, Face& face);

/// What a gallery remembers besides its faces.
struct Settings {
  /// The share of strangers' probes that may be given a name.
  double false_accept_rate = kDefaultFalseAcceptRate;

  /// Added to the threshold; calibrate() sets it.
  double threshold_offset = 0;

  /// Whether pictures are face crops already. This is for the caller, which does the detecting.
  bool crops = false;

  /// Where the caller's embeddings come from, if the method is fused with a network.
  std::string network{};
};

/// Fits a model on (n, D) features. Python supplies one; without it, templates go unprojected.
using Learner =
    std::function<Model(View<const float, 2> features, const std::vector<std::string>& people)>;

namespace detail {
struct Contents;
}

/// A value: copies are cheap and independent. Any number of threads may call const functions at
/// once; the others need the object to themselves, and leave it unchanged if they throw.
class LGLG_API Gallery {
 public:
  explicit Gallery(const Method& method = Method::named(), const Settings& settings = {});

  /// Maps a file. Its header and model are checked now, and each face on first use, so any
  /// function of a loaded gallery may throw GalleryFileError.
  static Gallery load(const std::filesystem::path& path);

  /// Replaces the file atomically. Refuses one that is not a gallery, one that has changed since
  /// this gallery was loaded from it or saved to it, and without `replace` any other that exists.
  void save(const std::filesystem::path& path, bool replace = true);

  /// The file's contents, for sending elsewhere.
  [[nodiscard]] std::string to_bytes() const;
  static Gallery from_bytes(const std::string& bytes);

  /// Verifies every checksum that has not been verified yet.
  void check() const;

  [[nodiscard]] const Method& method() const;

  /// The same faces and settings under another method, with no fitted model.
  [[nodiscard]] Gallery with_method(const Method& method, const Threads& threads = {}) const;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  void configure(const Settings& settings);

  /// In the order of their first enrolment.
  [[nodiscard]] const std::vector<std::string>& people() const;
  [[nodiscard]] std::vector<size_t> face_counts() const;
  [[nodiscard]] size_t size() const;  ///< the number of faces

  /// Returns false, and adds nothing, if the person has this very crop already. Throws ImageError
  /// if it is blank or enrolled under another name. For many faces, an Edit is faster.
  bool enroll(const Face& face, const std::string& person);

  /// Forgets a person, and with them any fitted model.
  void remove(const std::string& person, const Threads& threads = {});

  [[nodiscard]] Match identify(const Face& probe, size_t candidates = 5) const;
  [[nodiscard]] std::vector<Match> identify(const std::vector<Face>& probes, size_t candidates = 5,
                                            const Threads& threads = {}) const;

  /// (probes, people): each person's best score. Every face is compared, with no shortlist.
  [[nodiscard]] Array<float, 2> scores(const std::vector<Face>& probes,
                                       const Threads& threads = {}) const;

  /// The evidence that identify() asks for.
  [[nodiscard]] float threshold() const;

  /// Moves the threshold to where the false-accept rate holds for people who are not enrolled,
  /// given the Match::evidence of their probes.
  void calibrate(std::vector<float> strangers_evidence);

  class Edit;

 private:
  std::shared_ptr<const detail::Contents> contents_;
  Settings settings_;
  std::map<std::filesystem::path, std::uint64_t> revisions_;  ///< of the files loaded or saved
};

/// Many changes to a gallery, which take effect together or not at all.
class LGLG_API Gallery::Edit {
 public:
  explicit Edit(const Gallery& gallery);
  Edit(const Edit&) = delete;
  Edit& operator=(const Edit&) = delete;
  ~Edit();

  /// As Gallery::enroll. The edit goes on after an InputError.
  bool enroll(const Face& face, const std::string& person);

  /// Adds a face that is only learned from. Once there are any, enrolled faces are not.
  bool train(const Face& face, const std::string& person);

  /// Forgets a person's enrolled and training faces.
  void remove(const std::string& person);

  /// Asks for a new fit even if none is due.
  void refit();

  /// The changed gallery. A fit is due while the gallery is small, when it has doubled since the
  /// last, and after train() or remove(). An edit can be finished once.
  [[nodiscard]] Gallery finish(const Threads& threads = {}, const Learner& learner = {});

 private:
  struct Draft;
  Draft& draft();
  std::unique_ptr<Draft> draft_;
};

}  // namespace lglg
