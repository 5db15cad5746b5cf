// Vectors of row numbers. Highway includes this file once for each instruction set.
#if defined(PIXRECO_TRACKS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_TRACKS_LANES_INL_H
#undef PIXRECO_TRACKS_LANES_INL_H
#else
#define PIXRECO_TRACKS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "HostSearch.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::tracking::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// This tag tells Highway's functions what kind of vector is meant. A vector holds a number in each of its lanes.
constexpr hn::CappedTag<std::uint32_t, maxLanes> numbers;
constexpr std::size_t lanes = hn::MaxLanes(numbers);
using Numbers = hn::Vec<decltype(numbers)>;
using LaneMask = hn::Mask<decltype(numbers)>;

/// A mask as a number, in which bit i stands for lane i.
HWY_INLINE std::uint32_t bitsOf(LaneMask mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(numbers, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// The bits of the first `count` lanes, or of all if there are fewer.
HWY_INLINE std::uint32_t firstLanes(std::uint32_t count) { return (1U << std::min<std::uint32_t>(count, lanes)) - 1; }

/// Moves the chosen lanes to the front, and leaves anything in the others.
template <std::size_t Lanes = lanes>
HWY_INLINE Numbers packLeft(Numbers values, LaneMask chosen) {
  if constexpr (Lanes > 8) {
    return hn::Compress(values, chosen);
  } else {
    // Without an instruction for it, Highway 1.0 copies a table like this one at every call.
    alignas(64) static constexpr auto lanesOfMask = [] {
      std::array<std::array<std::int32_t, Lanes>, 1 << Lanes> table{};
      for (std::size_t mask = 0; mask < table.size(); ++mask) {
        std::size_t count = 0;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          if ((mask >> lane & 1) == 0) continue;
          table[mask][count] = lane;
          ++count;
        }
      }
      return table;
    }();
    return hn::TableLookupLanes(values, hn::SetTableIndices(numbers, lanesOfMask[bitsOf(chosen)].data()));
  }
}

/// The lanes for which test(lane) is true. The compiler turns the loop into one vector operation for each of the
/// test's, so the host can use the same plain cuts as the GPU.
template <class Test>
HWY_INLINE LaneMask lanesWhere(Test test) {
  HWY_ALIGN std::uint32_t results[lanes];
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < lanes; ++lane) results[lane] = test(lane) ? 0xFFFF'FFFF : 0;
  return hn::MaskFromVec(hn::Load(numbers, results));
}

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
