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

/// How many faces go on to each costlier stage.
struct Effort {
  size_t checked;  ///< for each kind of signature
  size_t estimated, scored;

  /// Enough for a face that can be named.
  static Effort quick(size_t faces);

  /// For one that barely stands out, as under heavy cover.
  static Effort thorough(size_t faces);
};

/// Scans every signature once, and can then rank the gallery with any effort.
class Funnel {
 public:
  Funnel(Probe& probe, const Templates& templates);

  /// A number for each face. Those that came further rank above those that did not.
  [[nodiscard]] std::vector<float> promises(const Effort& effort) const;

 private:
  /// The probe's signature at each of some placements.
  class Views {
   public:
    Views(const Probe& probe, const SignatureKind& kind, std::vector<Placement> placements);

    /// How far each face's best view stands out. A face that suits every view is merely average.
    [[nodiscard]] std::vector<float> peaks(const std::vector<const std::uint8_t*>& faces) const;

    /// The `count` placements that suit these faces best.
    [[nodiscard]] std::vector<Placement> best_for(const std::vector<const std::uint8_t*>& faces,
                                                  size_t count) const;

    [[nodiscard]] size_t size() const { return placements_.size(); }

   private:
    [[nodiscard]] Array<float, 2> scan(const std::uint8_t* const* faces, size_t count) const;

    size_t planes_;
    std::vector<Placement> placements_;
    Array<std::uint8_t, 2> bytes_;
  };

  [[nodiscard]] std::vector<float> scan_gallery(size_t kind) const;

  Probe& probe_;
  const Templates& templates_;
  std::vector<Views> views_;
  std::vector<std::vector<float>> peaks_;
};

}  // namespace lglg::phase
