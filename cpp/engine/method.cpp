// The table of methods, and their parameters as JSON.
#include "lglg/method.hpp"

#include <nlohmann/json.hpp>

#include "kernels/checks.hpp"
#include "phase/features.hpp"

namespace lglg {
namespace {

using Json = nlohmann::json;

std::vector<Method> make_table() {
  using D = Descriptor;
  const GLG paper;
  const GLG keypoints{{8, 5, 1.2 * kPi, 9}, 22};
  const GLG manifold{{8, 5, kPi, 9}, 32};  // 16 blocks of 40 channels
  std::vector<Method> table{
      {kDefaultMethod, "Gabor phase and LGLG, block by block; needs no fit", D::crop, "",
       Score::aligned_blocks, phase::kHeight, phase::kWidth},
      {"lglg-wpca", "Gabor log-Euclidean Gaussians, whitened PCA", D::gaussian, "wpca",
       Score::standardised, 135, 120, paper},
      {"lglg-kp-wpca", "LGLG around 21 key points, whitened PCA", D::keypoint_gaussian, "wpca",
       Score::standardised, 135, 120, keypoints},
      {"lglc-wpca", "LGLG without the means, whitened PCA", D::log_covariance, "wpca",
       Score::standardised, 135, 120, paper},
      {"lglg-srlda", "Gabor log-Euclidean Gaussians, spectral-regression LDA", D::gaussian, "srlda",
       Score::cosine, 135, 120, paper},
      {"gw-l2emg", "Gabor Gaussians, log-Euclidean distance", D::gaussian, "", Score::euclidean,
       128, 128, manifold},
      {"cov-gw-leg", "Gabor covariances, log-Euclidean distance", D::log_covariance, "",
       Score::euclidean, 128, 128, manifold},
      {"cov-gw-rd", "Gabor covariances, Riemannian distance", D::covariance, "", Score::riemann,
       128, 128, manifold},
  };

  // The paper's scales 2, 3 and orientations 1, 2, 8. The window holds the wider envelope.
  const GLG wide{{8, 5, 2 * kPi, 49}};
  const std::vector<size_t> channels{8, 9, 15, 16, 17, 23};
  const std::array<std::array<std::string, 2>, 4> learners{{{"pca", "PCA"},
                                                            {"flda", "Fisher LDA"},
                                                            {"rlda", "regularised LDA"},
                                                            {"srlda", "spectral-regression LDA"}}};
  for (const auto& [learner, title] : learners) {
    table.push_back({"gp-" + learner, "Gabor phase, " + title, D::gabor_phase, learner,
                     Score::cosine, 64, 56, wide, channels});
  }
  for (const auto& [learner, title] : learners) {
    table.push_back({"go-" + learner, "gradient orientation, " + title, D::gradient_orientation,
                     learner, Score::cosine, 64, 56});
  }
  table.push_back({"mblbp-srlda", "multi-scale block LBP, spectral-regression LDA", D::block_lbp,
                   "srlda", Score::cosine, 135, 120});
  return table;
}

/// Calls visit(name, field) for each parameter that the method uses.
template <class M, class Visit>
void visit_parameters(M& method, Visit visit) {
  using D = Descriptor;
  const D descriptor = method.descriptor;
  if (descriptor == D::crop) return visit("embedding", method.embedding);
  visit("height", method.height);
  visit("width", method.width);
  if (descriptor == D::gradient_orientation) return;
  if (descriptor == D::block_lbp) return visit("block", method.glg.block);
  visit("orientations", method.glg.bank.orientations);
  visit("scales", method.glg.bank.scales);
  visit("sigma", method.glg.bank.sigma);
  visit("window", method.glg.bank.window);
  visit("kmax", method.glg.bank.kmax);
  if (descriptor == D::gabor_phase) return visit("channels", method.channels);
  visit("block", method.glg.block);
  if (descriptor != D::keypoint_gaussian) visit("stride", method.glg.stride);
  visit("ridge", method.glg.ridge);
  if (method.learner == "wpca") visit("embedding", method.embedding);
}

void assign(const char* name, const Json& value, size_t& field) {
  require(value.is_number_unsigned(), name, " must be a whole number of zero or more");
  field = value.get<size_t>();
}

void assign(const char* name, const Json& value, double& field) {
  require(value.is_number(), name, " must be a number");
  field = value.get<double>();
}

void assign(const char* name, const Json& value, std::vector<size_t>& field) {
  require(value.is_array() && !value.empty(), name, " must be a list of whole numbers");
  field.resize(value.size());
  for (size_t i = 0; i < field.size(); ++i) assign(name, value[i], field[i]);
}

void check(const Method& method) {
  require_within("height", method.height, 8, 1024);
  require_within("width", method.width, 8, 1024);
  require_within("embedding", method.embedding, 0, 16384);
  require_within("the length of the descriptor", method.dimension(), 1, 1U << 24U);
}

}  // namespace

const std::vector<Method>& Method::all() {
  static const std::vector<Method> table = make_table();
  return table;
}

Method Method::named(const std::string& name, const std::string& overrides) {
  const auto found = std::find_if(all().begin(), all().end(),
                                  [&](const Method& method) { return method.name == name; });
  if (found == all().end()) {
    std::string names;
    for (const Method& method : all()) names += " " + method.name;
    throw InputError(text("there is no method '", name, "'; use one of:", names));
  }
  Json changes = Json::parse(overrides, nullptr, false);
  require(changes.is_object(), "parameters must be a JSON object of finite numbers");
  Method method = *found;
  std::string known;
  visit_parameters(method, [&](const char* key, auto& field) {
    known += text(" ", key);
    if (changes.contains(key)) assign(key, changes[key], field);
    changes.erase(key);
  });
  if (!changes.empty()) {
    throw InputError(text(name, " has no parameter '", changes.begin().key(), "'; it has:", known));
  }
  check(method);
  return method;
}

std::string Method::parameters() const {
  Json values = Json::object();
  visit_parameters(*this, [&](const char* key, const auto& field) { values[key] = field; });
  return values.dump();
}

bool Method::is_complex() const {
  return descriptor == Descriptor::gabor_phase || descriptor == Descriptor::gradient_orientation;
}

}  // namespace lglg
