#include "gallery/decision.hpp"

#include "kernels/checks.hpp"

namespace lglg {

float evidence_for(const Face&, const Face&) {
  return 0;
}
double threshold_for(double, size_t) {
  return 1;
}

void check_false_accept_rate(double rate) {
  require_within("the false-accept rate", rate, 1e-9, 0.5);
}

Verification verify(const Face& a, const Face& b, double false_accept_rate) {
  check_false_accept_rate(false_accept_rate);
  const float evidence = evidence_for(a, b);
  const auto threshold = static_cast<float>(threshold_for(false_accept_rate, 1));
  return {evidence >= threshold, evidence, threshold};
}

}  // namespace lglg
