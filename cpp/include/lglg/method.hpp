// A method is a value: a descriptor, the learner that Python fits on it, and a score.
#pragma once

#include <string>
#include <vector>

#include "lglg/glg.hpp"
#include "lglg/image.hpp"

namespace lglg {

inline constexpr const char* kDefaultMethod = "lglg-phase";

enum class Descriptor : std::uint8_t {
  crop,      ///< the crop's own values, for a score that searches two images against each other
  gaussian,  ///< GLG
  keypoint_gaussian,     ///< GLG of the blocks around 21 key points
  log_covariance,        ///< the log of each block's covariance
  covariance,            ///< the Cholesky factor of each block's covariance
  gabor_phase,           ///< complex
  gradient_orientation,  ///< complex
  block_lbp,             ///< histograms of multi-scale block local binary patterns
};

/// Higher always means more alike.
enum class Score : std::uint8_t {
  aligned_blocks,  ///< phase and LGLG, block by block, each at its best displacement
  cosine,
  standardised,  ///< the cosine after Eq. 14, which ranks as that paper's Euclidean distance does
  euclidean,     ///< minus the distance
  riemann,       ///< minus the root of the blocks' summed squared Riemannian distances
};

/// y = conj(components) (x - mean). Complex numbers are stored as pairs of floats.
struct Projection {
  View<const float, 1> mean{};
  View<const float, 2> components{};

  [[nodiscard]] bool empty() const { return components.size() == 0; }
};

/// What a learner found. An empty projection leaves its vectors as they are.
struct Model {
  Projection descriptor{}, embedding{};
  std::shared_ptr<const void> owner{};  ///< keeps the memory behind the views alive
};

struct LGLG_API Method {
  /// A method of the table, with any parameters changed by the JSON object `overrides`.
  static Method named(const std::string& name = kDefaultMethod,
                      const std::string& overrides = "{}");
  static const std::vector<Method>& all();

  std::string name, summary;
  Descriptor descriptor;
  std::string learner;  ///< empty if nothing is fitted
  Score score;
  size_t height, width;            ///< the working size
  GLG glg{};                       ///< phase uses the bank alone
  std::vector<size_t> channels{};  ///< of the bank, for phase
  size_t embedding = 0;            ///< the length of a fused network's output

  /// The parameters that this method uses, as a JSON object that named() accepts.
  [[nodiscard]] std::string parameters() const;

  [[nodiscard]] bool is_complex() const;

  /// The number of floats in a face's descriptor.
  [[nodiscard]] size_t dimension() const;

  /// crop_face() at the working size.
  [[nodiscard]] Face crop(const ImageView& image, const std::optional<Eyes>& eyes = std::nullopt,
                          const std::vector<Point>& landmarks = {}) const;

  /// Each face's descriptor, followed by its embedding.
  [[nodiscard]] Array<float, 2> describe(const std::vector<Face>& faces,
                                         const Threads& threads = {}) const;

  /// From the rows of describe() to the templates that compare() takes.
  [[nodiscard]] Array<float, 2> project(View<const float, 2> features, const Model& model,
                                        const Threads& threads = {}) const;

  /// The score of each probe's template with each enrolled one.
  [[nodiscard]] Array<float, 2> compare(View<const float, 2> probes, View<const float, 2> enrolled,
                                        const Threads& threads = {}) const;
};

}  // namespace lglg
