#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "lglg/array.hpp"

namespace lglg::detail {

void* allocate(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20U;
  const bool huge = bytes >= 2 * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, std::max(bytes, kCacheLine)) != 0) {
    throw std::bad_alloc();
  }
#ifdef MADV_HUGEPAGE
  // Faulting in a large result page by page takes a tenth as long as computing it.
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void release(void* memory) noexcept {
  std::free(memory);
}

}  // namespace lglg::detail
