// Just enough of an image reader for the example: lglg's C++ library decodes no files.
#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

struct Pgm {
  std::size_t height = 0, width = 0;
  std::vector<char> pixels;
};

/// Reads a binary 8-bit PGM file that has no comments.
inline Pgm read_pgm(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  Pgm image;
  std::string magic;
  int white = 0;
  file >> magic >> image.width >> image.height >> white;
  if (file && magic == "P5" && white < 256) {
    image.pixels.resize(image.height * image.width);
    file.ignore().read(image.pixels.data(), static_cast<std::streamsize>(image.pixels.size()));
    if (file) return image;
  }
  throw std::runtime_error(path.string() + ": cannot read it as a binary 8-bit PGM");
}
