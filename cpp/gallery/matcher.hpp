// How a method turns faces into templates and searches them.
#pragma once

#include "gallery/face_set.hpp"

namespace lglg {

struct Enrolled {
  const FaceSet& faces;
  const std::vector<Table>& templates;
};

struct Hit {
  size_t face;
  float score;
};

/// Each person's best face, best first, and the evidence for the first.
struct Ranking {
  std::vector<Hit> hits;
  float evidence = 0;
};

class Matcher {
 public:
  /// A part of every template, stored as one tensor so that a scan reads nothing else.
  struct Part {
    const char* name;
    size_t length;
    bool floats;  ///< or else bytes
  };

  Matcher() = default;
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  virtual ~Matcher() = default;

  [[nodiscard]] virtual std::vector<Part> parts() const = 0;

  /// Appends a row for each face to the table of each part.
  virtual void encode(const std::vector<Face>& faces, std::vector<Table>& templates,
                      const Threads& threads) const = 0;

  /// (probes, faces)
  [[nodiscard]] virtual Array<float, 2> scores(const std::vector<Face>& probes, Enrolled enrolled,
                                               const Threads& threads) const = 0;

  /// At least one face is enrolled, and at least one person wanted.
  [[nodiscard]] virtual std::vector<Ranking> search(const std::vector<Face>& probes,
                                                    Enrolled enrolled, size_t people,
                                                    const Threads& threads) const = 0;
};

/// For the default method.
std::shared_ptr<const Matcher> phase_matcher();

/// For the methods that describe a face by one vector.
std::shared_ptr<const Matcher> vector_matcher(const Method& method, const Model& model);

/// The best face of each of the `count` best people. Ties go to the face enrolled first.
std::vector<Hit> best_people(std::vector<float> scores, const std::vector<std::uint32_t>& person_of,
                             size_t count);

}  // namespace lglg
