// Chooses the instruction set at run time.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <xsimd/xsimd.hpp>

#include "kernels/checks.hpp"
#include "lglg/execution.hpp"
#include "simd/kernels.hpp"

namespace lglg {
namespace simd {

// clang-format off
#ifdef __x86_64__
namespace sse2 { extern const Kernels kKernels; }
namespace avx2 { extern const Kernels kKernels; }
namespace avx512 { extern const Kernels kKernels; }
#else
namespace neon { extern const Kernels kKernels; }
#endif
// clang-format on

namespace {

struct Level {
  std::string name;
  const Kernels* kernels;
  bool available;
};

std::vector<Level> levels() {
#ifdef __x86_64__
  const auto cpu = xsimd::available_architectures();
  const bool has_avx2 = cpu.fma3_avx2 != 0;
  return {{"sse2", &sse2::kKernels, true},
          {"avx2", &avx2::kKernels, has_avx2},
          {"avx512", &avx512::kKernels, has_avx2 && cpu.avx512bw != 0 && cpu.avx512dq != 0}};
#else
  return {{"neon", &neon::kKernels, true}};
#endif
}

Level choose_level() {
  const char* variable = std::getenv("LGLG_SIMD");  // NOLINT(concurrency-mt-unsafe): read once
  std::string cap = variable != nullptr ? variable : "";
  for (char& letter : cap) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  Level best{};
  std::string names;
  for (const Level& level : levels()) {
    if (level.available) best = level;
    if (level.name == cap) return best;
    names += " " + level.name;
  }
  require(cap.empty(), "LGLG_SIMD is '", cap, "'; use one of:", names);
  return best;
}

const Level& level_in_use() {
  static const Level level = choose_level();
  return level;
}

}  // namespace

const Kernels& kernels() {
  return *level_in_use().kernels;
}

}  // namespace simd

std::vector<std::string> simd_levels() {
  std::vector<std::string> names;
  for (const auto& level : simd::levels()) {
    if (level.available) names.push_back(level.name);
  }
  return names;
}

std::string simd_level() {
  return simd::level_in_use().name;
}

}  // namespace lglg
