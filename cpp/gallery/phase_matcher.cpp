// The default method's search: signatures, a check of the best, and full scores for a shortlist.
#include <numeric>

#include "engine/fusion.hpp"
#include "gallery/matcher.hpp"
#include "kernels/parallel.hpp"
#include "kernels/selection.hpp"
#include "phase/shortlist.hpp"

namespace lglg {
namespace {

constexpr size_t kDetailPart = phase::kSignatures.size();

std::vector<const phase::Detail*> details_of(Enrolled enrolled, const std::vector<size_t>& faces) {
  std::vector<const phase::Detail*> details(faces.size());
  std::transform(faces.begin(), faces.end(), details.begin(), [&](size_t face) {
    return enrolled.templates[kDetailPart].row<phase::Detail>(face);
  });
  return details;
}

std::vector<size_t> every_face(Enrolled enrolled) {
  std::vector<size_t> faces(enrolled.faces.size());
  std::iota(faces.begin(), faces.end(), 0);
  return faces;
}

/// What a fused network adds to each face's score; nothing without one.
std::vector<float> bonus_of(const Face& probe, Enrolled enrolled) {
  if (probe.embedding.empty()) return {};
  return network_bonus(probe.embedding, enrolled.faces.embeddings.rows<float>());
}

std::vector<size_t> shortlist(phase::Probe& probe, const phase::Templates& templates,
                              Enrolled enrolled, const std::vector<float>& bonus, size_t people) {
  if (enrolled.faces.size() <= phase::kShortlist) return every_face(enrolled);
  const std::vector<float> promises = phase::promise(probe, templates);
  std::vector<size_t> faces = highest(promises, phase::kShortlist);
  for (const size_t face : highest(bonus, phase::kShortlist)) faces.push_back(face);

  // If a few people fill the list, the best face of each further one is added.
  std::vector<Hit> hits;
  hits.reserve(faces.size());
  for (const size_t face : faces) hits.push_back({face, 0});
  if (best_people(hits, enrolled.faces, people).size() < people) {
    for (const Hit& hit : best_people(hits_of(promises), enrolled.faces, people)) {
      faces.push_back(hit.face);
    }
  }
  std::sort(faces.begin(), faces.end());
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
  return faces;
}

class PhaseMatcher final : public Matcher {
 public:
  [[nodiscard]] std::vector<Part> parts() const override {
    return {{"near", phase::kSignatures[0].bytes(), false},
            {"far", phase::kSignatures[1].bytes(), false},
            {"detail", sizeof(phase::Detail), false}};
  }

  void encode(const std::vector<Face>& faces, std::vector<Table>& templates,
              const Threads& threads) const override {
    std::vector<Array<std::uint8_t, 2>> rows;
    rows.reserve(templates.size());
    for (const Table& table : templates) rows.emplace_back(std::array{faces.size(), table.width()});
    parallel_for(faces.size(), threads, [&](size_t i) {
      const phase::Template made(faces[i]);
      for (size_t k = 0; k < kDetailPart; ++k) {
        std::copy(made.signatures[k].begin(), made.signatures[k].end(), rows[k][i].begin());
      }
      const Bytes detail = bytes_of(&made.detail, 1);
      std::copy(detail.begin(), detail.end(), rows[kDetailPart][i].begin());
    });
    for (size_t k = 0; k < rows.size(); ++k) templates[k].append(rows[k].data(), faces.size());
  }

  [[nodiscard]] Array<float, 2> scores(const std::vector<Face>& probes, Enrolled enrolled,
                                       const Threads& threads) const override {
    return fused_scores(
        probes.size(), [&](size_t p) { return probes[p]; },
        enrolled.templates[kDetailPart].rows<phase::Detail>(),
        enrolled.faces.embeddings.rows<float>(), threads);
  }

  [[nodiscard]] std::vector<Ranking> search(const std::vector<Face>& probes, Enrolled enrolled,
                                            size_t people, const Threads& threads) const override {
    const phase::Templates templates{
        {enrolled.templates[0].rows<std::uint8_t>(), enrolled.templates[1].rows<std::uint8_t>()},
        [&](size_t face) -> const phase::Detail& {
          return *enrolled.templates[kDetailPart].row<phase::Detail>(face);
        }};
    std::vector<Ranking> rankings(probes.size());
    parallel_for(probes.size(), threads, [&](size_t p) {
      phase::Probe probe(probes[p]);
      const std::vector<float> bonus = bonus_of(probes[p], enrolled);
      const std::vector<size_t> faces = shortlist(probe, templates, enrolled, bonus, people);
      const std::vector<float> totals = phase::score_all(probe, details_of(enrolled, faces));
      std::vector<Hit> hits(faces.size());
      for (size_t i = 0; i < faces.size(); ++i) {
        hits[i] = {faces[i], totals[i] + (bonus.empty() ? 0 : bonus[faces[i]])};
      }
      rankings[p].hits = best_people(std::move(hits), enrolled.faces, people);
      // A network has no known scale, so it helps to rank but is no evidence.
      const auto first = std::lower_bound(faces.begin(), faces.end(), rankings[p].hits[0].face);
      rankings[p].evidence = totals[static_cast<size_t>(first - faces.begin())];
    });
    return rankings;
  }
};

}  // namespace

std::shared_ptr<const Matcher> phase_matcher() {
  return std::make_shared<const PhaseMatcher>();
}

}  // namespace lglg
