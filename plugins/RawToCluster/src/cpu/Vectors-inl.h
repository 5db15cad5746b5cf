// What the vector stages of the clustering share.
//
// Highway compiles each file whose name ends in -inl.h once for each instruction set. The guard below is its way to
// include a file once for each of them. A vector holds Lanes(ints) numbers, from 4 to 16.
#if defined(PIXRECO_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_VECTORS_INL
#undef PIXRECO_VECTORS_INL
#else
#define PIXRECO_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "Workspace.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace gpuClustering;

// These tags tell Highway's functions which type of vector is meant.
constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::ScalableTag<std::uint32_t> words;

/// A flag for each element of a loop. Flags are set a vector at a time, and the few that are true are visited later.
/// Highway's CompressStore would do the same, but under GCC its version 1.0 copies a table of 1 kB on every call.
class Flags {
 public:
  Flags(ScratchBuffer<std::uint64_t>& buffer, std::size_t count)
      : words_(buffer.reserve(count / flagsPerWord + 1)), count_(count) {}

  /// Sets the flags from `first` on. The calls must come in order: first = 0, one vector on, two vectors on, ...
  template <class Tag, class Mask>
  HWY_INLINE void set(Tag tag, std::size_t first, Mask mask) {
    std::uint64_t bits = 0;
    StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    const std::size_t shift = first % flagsPerWord;
    const std::uint64_t earlier = shift == 0 ? 0 : currentWord_;
    currentWord_ = earlier | (bits << shift);
    words_[first / flagsPerWord] = currentWord_;
  }

  /// Calls use(i) for each flag that is true, in ascending order.
  template <class Use>
  HWY_INLINE void forEachSet(Use use) const {
    for (std::size_t first = 0; first < count_; first += flagsPerWord) {
      std::uint64_t bits = words_[first / flagsPerWord];
      // The last vector may have set flags past the end.
      const std::size_t remaining = count_ - first;
      if (remaining < flagsPerWord) bits &= (std::uint64_t{1} << remaining) - 1;
      while (bits != 0) {
        use(static_cast<std::uint32_t>(first + std::countr_zero(bits)));
        bits &= bits - 1;  // This clears the lowest bit that is set.
      }
    }
  }

 private:
  static constexpr std::size_t flagsPerWord = 64;

  std::uint64_t* words_;
  std::size_t count_;
  std::uint64_t currentWord_ = 0;
};

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
