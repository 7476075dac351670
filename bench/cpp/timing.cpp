// timing GALLERY PROBE.raw: prints, as JSON, the seconds that a C++ app takes on a 150x150 probe.
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <lglg/lglg.hpp>

template <class Work>
double seconds(int calls, Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  constexpr size_t kSide = 150;
  std::ifstream file(arguments[2], std::ios::binary);
  const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  const std::vector<float> floats(bytes.begin(), bytes.end());

  lglg::Gallery gallery;
  const auto identify = [&] {
    return gallery.identify(gallery.method().crop({bytes.data(), kSide, kSide}));
  };
  const auto from_cold = [&] {
    gallery = lglg::Gallery::load(arguments[1]);
    identify();
  };
  const auto describe = [&] { return lglg::GLG{}.transform({floats.data(), {1, kSide, kSide}}); };
  std::cout << R"({"load and first identify": )" << seconds(1, from_cold) << R"(, "identify": )"
            << seconds(50, identify) << R"(, "GLG": )" << seconds(50, describe) << "}\n";
}
