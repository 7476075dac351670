#include "engine/templates.hpp"

#include <cmath>
#include <numeric>

#include "engine/fusion.hpp"
#include "kernels/checks.hpp"
#include "kernels/parallel.hpp"
#include "kernels/spd_solve.hpp"

namespace lglg {
namespace {

using Pairwise = simd::RealKernels<float>::Pairwise;

/// Runs a pairwise kernel with the rows of `b` shared out between threads.
Array<float, 2> for_all_pairs(Pairwise kernel, View<const float, 2> a, simd::Rows<float> b,
                              const Threads& threads) {
  const size_t length = a.shape(1);
  const auto rows = item_pointers(a);
  Array<float, 2> out({rows.size(), b.count});
  if (rows.empty()) return out;
  const size_t grain = simd::round_up(1 + 2'000'000 / (length * rows.size()), 64);
  parallel_ranges(b.count, grain, threads, [&](size_t first, size_t count) {
    kernel(rows_of(rows), {b.rows + first, count}, length, out.data() + first, b.count);
  });
  return out;
}

size_t projected_length(const Projection& projection, size_t length, size_t floats_per_number) {
  if (projection.empty()) return length;
  require(projection.mean.size() == length && projection.components.shape(1) == length,
          "the model was fitted on vectors of ", projection.components.shape(1), " values, not ",
          length);
  return projection.components.shape(0) * floats_per_number;
}

/// One part of each feature row, the descriptor or the embedding, and its place in the template.
struct Part {
  const Projection& projection;
  size_t source, length, target, projected;
};

void project_part(const Part& part, bool complex, View<const float, 2> features, View<float, 2> out,
                  const Threads& threads) {
  const size_t count = features.shape(0);
  if (part.projection.empty()) {
    for (size_t i = 0; i < count; ++i) {
      std::copy_n(&features[i][part.source], part.length, &out[i][part.target]);
    }
    return;
  }
  // A Hermitian product is two real ones: with x for its real part, with -j x for its imaginary.
  const size_t copies = complex ? 2 : 1;
  const Array<float, 2> centred({copies * count, part.length});
  for (size_t i = 0; i < count; ++i) {
    const float* x = &features[i][part.source];
    float* row = centred[copies * i].data();
    std::transform(x, x + part.length, part.projection.mean.data(), row, std::minus<>());
    for (size_t k = 0; complex && k < part.length; k += 2) {
      row[part.length + k] = row[k + 1];
      row[part.length + k + 1] = -row[k];
    }
  }
  const auto products = for_all_pairs(simd::kernels().floats.dot_products, centred,
                                      rows_of(item_pointers(part.projection.components)), threads);
  for (size_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < part.projected; ++k) {
      out[i][part.target + k] = products[copies * i + k % copies][k / copies];
    }
  }
}

/// Eq. 14 of the LGLG paper, which leaves a vector as long as the root of its length. With few
/// components its centring destroys them, so those are only scaled.
void standardise(View<float, 1> vector, bool centre) {
  constexpr size_t kLeastToCentre = 32;
  const auto length = static_cast<float>(vector.size());
  if (centre && vector.size() >= kLeastToCentre) {
    const auto mean =
        static_cast<float>(std::accumulate(vector.begin(), vector.end(), 0.0) / length);
    for (float& value : vector) value -= mean;
  }
  normalise(vector);
  for (float& value : vector) value *= std::sqrt(length);
}

Array<float, 2> squared_riemann(size_t d, View<const float, 2> probes, simd::Rows<float> enrolled,
                                const Threads& threads) {
  const size_t blocks = probes.shape(1) / (d * d);
  Array<float, 2> out({probes.shape(0), enrolled.count});
  std::fill(out.begin(), out.end(), 0.0F);
  const Array<float, 3> whiteners({blocks, probes.shape(0), d * d});
  parallel_for(probes.shape(0), threads, [&](size_t i) {
    for (size_t b = 0; b < blocks; ++b) {
      spd::invert_factor(&probes[i][b * d * d], d, whiteners[b][i].data());
    }
  });
  constexpr size_t kLane = 16;
  parallel_ranges(enrolled.count, kLane, threads, [&](size_t first, size_t count) {
    const Array<float, 2> squares({probes.shape(0), count});
    std::vector<const float*> factors(enrolled.rows + first, enrolled.rows + first + count);
    for (size_t b = 0; b < blocks; ++b) {
      spd::squared_riemann(rows_of(item_pointers(whiteners[b])), rows_of(factors), d,
                           squares.data(), count);
      for (size_t i = 0; i < probes.shape(0); ++i) {
        for (size_t j = 0; j < count; ++j) out[i][first + j] += squares[i][j];
      }
      for (const float*& factor : factors) factor += d * d;
    }
  });
  return out;
}

/// The default method's score, for templates that are crops followed by embeddings.
Array<float, 2> aligned_blocks(const Method& method, View<const float, 2> probes,
                               simd::Rows<float> enrolled, const Threads& threads) {
  const size_t pixels = method.height * method.width;
  require(probes.shape(1) == pixels + method.embedding, "these are not templates of ", method.name);
  const auto face_of = [&](const float* row) {
    require(all_within(row, pixels, 0.0F, 255.0F), "these are not templates of ", method.name);
    return Face{method.height,
                method.width,
                {row, row + pixels},
                {},
                {row + pixels, row + probes.shape(1)}};
  };
  std::vector<phase::Detail> details(enrolled.count);
  std::vector<const phase::Detail*> pointers(enrolled.count);
  std::vector<const float*> embeddings(enrolled.count);
  parallel_for(enrolled.count, threads, [&](size_t i) {
    details[i] = phase::Template(face_of(enrolled.rows[i])).detail;
    pointers[i] = &details[i];
    embeddings[i] = enrolled.rows[i] + pixels;
  });
  return fused_scores(
      probes.shape(0), [&](size_t p) { return face_of(probes[p].data()); }, pointers, embeddings,
      threads);
}

}  // namespace

void normalise(View<float, 1> vector) {
  const float* row = vector.data();
  float squares = 0;
  simd::kernels().floats.dot_products({&row, 1}, {&row, 1}, vector.size(), &squares, 1);
  if (squares == 0) return;
  const float scale = 1 / std::sqrt(squares);
  for (float& value : vector) value *= scale;
}

size_t template_length(const Method& method, const Model& model) {
  return projected_length(model.descriptor, method.dimension(), method.is_complex() ? 2 : 1) +
         projected_length(model.embedding, method.embedding, 1);
}

Array<float, 2> Method::project(View<const float, 2> features, const Model& model,
                                const Threads& threads) const {
  const size_t own = dimension();
  require(features.shape(1) == own + embedding, name, " has features of ", own + embedding,
          " values, not ", features.shape(1));
  const size_t total = template_length(*this, model);
  const size_t deep = projected_length(model.embedding, embedding, 1);
  std::vector<Part> parts{{model.descriptor, 0, own, 0, total - deep}};
  if (embedding > 0) parts.push_back({model.embedding, own, embedding, total - deep, deep});

  Array<float, 2> out({features.shape(0), total});
  constexpr size_t kBatch = 126;  // bounds the centred copy
  for (size_t first = 0; first < features.shape(0); first += kBatch) {
    for (const Part& part : parts) {
      project_part(part, is_complex(), features.slice(first, kBatch), out.slice(first, kBatch),
                   threads);
    }
  }
  if (score != Score::cosine && score != Score::standardised) return out;
  for (size_t i = 0; i < out.shape(0); ++i) {
    for (const Part& part : parts) {
      standardise(out[i].slice(part.target, part.projected),
                  score == Score::standardised && !part.projection.empty());
    }
    normalise(out[i]);
  }
  return out;
}

Array<float, 2> compare_templates(const Method& method, View<const float, 2> probes,
                                  simd::Rows<float> enrolled, const Threads& threads) {
  if (method.score == Score::aligned_blocks)
    return aligned_blocks(method, probes, enrolled, threads);
  const auto& kernels = simd::kernels().floats;
  if (method.score == Score::cosine || method.score == Score::standardised) {
    return for_all_pairs(kernels.dot_products, probes, enrolled, threads);
  }
  auto scores = method.score == Score::riemann
                    ? squared_riemann(method.glg.bank.channels(), probes, enrolled, threads)
                    : for_all_pairs(kernels.squared_distances, probes, enrolled, threads);
  for (float& score : scores) score = -std::sqrt(score);
  return scores;
}

Array<float, 2> Method::compare(View<const float, 2> probes, View<const float, 2> enrolled,
                                const Threads& threads) const {
  require(probes.shape(1) == enrolled.shape(1) && probes.shape(1) > 0, "templates of ",
          probes.shape(1), " and of ", enrolled.shape(1), " values cannot be compared");
  require_values<InputError>(probes, Sign::any, "a probe's template");
  require_values<InputError>(enrolled, Sign::any, "an enrolled template");
  return compare_templates(*this, probes, rows_of(item_pointers(enrolled)), threads);
}

}  // namespace lglg
