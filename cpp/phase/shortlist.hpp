// Finding the few faces of a gallery that are worth a full score.
#pragma once

#include <functional>

#include "phase/probe.hpp"

namespace lglg::phase {

/// A gallery's templates, as the search reads them.
struct Templates {
  std::array<std::vector<const std::uint8_t*>, kSignatures.size()> signatures;
  std::function<const Detail&(size_t face)> detail;
};

/// How hard the gallery is scanned, and how many faces go on to each costlier stage.
struct Effort {
  /// For each kind of signature, the most placements to try. The most central come first.
  std::array<size_t, kSignatures.size()> views;
  size_t checked;  ///< for each kind of signature
  size_t estimated, scored;

  /// Enough for most faces that can be named.
  static Effort quick(size_t faces);

  /// For one that is far off centre, or barely stands out, as under heavy cover.
  static Effort thorough(size_t faces);
};

/// Ranks a gallery for one probe. A scan that two efforts share is made once.
class Funnel {
 public:
  Funnel(Probe& probe, const Templates& templates);

  /// A number for each face. Those that came further rank above those that did not.
  [[nodiscard]] std::vector<float> promises(const Effort& effort);

 private:
  /// The probe's signature of one kind at each placement, against the gallery's.
  class Scan {
   public:
    Scan(const Probe& probe, const SignatureKind& kind,
         const std::vector<const std::uint8_t*>& faces);

    /// How far each face's best view stands out, among the first `views`. A face that suits every
    /// view is merely average.
    const std::vector<float>& peaks(size_t views);

    [[nodiscard]] Placement best_placement(size_t face) const;

   private:
    [[nodiscard]] Array<float, 2> scores(size_t first, size_t count, size_t views) const;

    const std::vector<const std::uint8_t*>& faces_;
    size_t planes_;
    std::vector<Placement> placements_;
    Array<std::uint8_t, 2> views_;
    std::vector<float> peaks_;
    size_t scanned_ = 0;  ///< the views behind peaks_
  };

  Probe& probe_;
  const Templates& templates_;
  std::vector<Scan> scans_;
};

}  // namespace lglg::phase
