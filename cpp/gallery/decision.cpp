#include "gallery/decision.hpp"

#include <cmath>

#include "kernels/checks.hpp"
#include "phase/probe.hpp"

namespace lglg {

double threshold_for(double false_accept_rate, size_t faces) {
  // Strangers' scores have an exponential tail, so each tenfold rarity costs the same step.
  constexpr double kBase = 2.44;
  constexpr double kStep = 0.07;
  return kBase + kStep * std::log(static_cast<double>(faces) / false_accept_rate);
}

void check_false_accept_rate(double rate) {
  require_within("the false-accept rate", rate, 1e-9, 0.5);
}

Verification verify(const Face& a, const Face& b, double false_accept_rate) {
  check_false_accept_rate(false_accept_rate);
  const phase::Template enrolled(a);
  phase::Probe probe(b);
  const float evidence = probe.totals({&enrolled.detail})[0];
  const auto threshold = static_cast<float>(threshold_for(false_accept_rate, 1));
  return {evidence >= threshold, evidence, threshold};
}

Array<float, 2> agreement(const Face& a, const Face& b) {
  const phase::Template enrolled(a);
  phase::Probe probe(b);
  const phase::Detail& detail = enrolled.detail;
  return probe.agreement(detail, probe.refine(detail, probe.score(detail)));
}

}  // namespace lglg
