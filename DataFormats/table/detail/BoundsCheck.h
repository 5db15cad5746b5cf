// Checks of the indices into tables. They exist only if PIXRECO_CHECK_BOUNDS is defined, as it is in a Debug build.
#pragma once

#include <cstddef>
#include <cstdio>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::detail {

/// Throws a std::out_of_range.
[[noreturn]] void failOutOfRange(std::size_t first, std::size_t count, std::size_t size, const char* item,
                                 const char* container);

/// Fails unless `count` items from `first` on lie within `size`. A kernel cannot throw, so it prints and traps.
PIXRECO_INLINE void checkRange(std::size_t first, std::size_t count, std::size_t size, const char* item,
                               const char* container) {
  if (first <= size && count <= size - first) return;
#ifdef __CUDA_ARCH__
  printf("%s %llu is past the end of %s, which has %llu\n", item, static_cast<unsigned long long>(first + count - 1),
         container, static_cast<unsigned long long>(size));
  __trap();
#else
  failOutOfRange(first, count, size, item, container);
#endif
}

}  // namespace pixreco::detail

#ifdef PIXRECO_CHECK_BOUNDS
#define PIXRECO_DETAIL_CHECK_RANGE(...) ::pixreco::detail::checkRange(__VA_ARGS__)
#else
#define PIXRECO_DETAIL_CHECK_RANGE(...) static_cast<void>(0)
#endif
