#pragma once

#include <cstdint>

#include "lglg/array.hpp"

namespace lglg {

using Bytes = View<const std::uint8_t, 1>;

template <class T>
Bytes bytes_of(const T* values, size_t count) {
  return {reinterpret_cast<const std::uint8_t*>(values), {count * sizeof(T)}};
}

template <class Container>
Bytes bytes_of(const Container& values) {
  return bytes_of(values.data(), values.size());
}

/// XXH64 with seed 0. It finds accidents, not forgery.
std::uint64_t checksum(Bytes bytes);

}  // namespace lglg
