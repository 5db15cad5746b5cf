// The vectors of this plugin. Highway includes the file once for each instruction set, which its guard allows.
#if defined(PIXRECO_DET_SETS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_DET_SETS_LANES_INL_H
#undef PIXRECO_DET_SETS_LANES_INL_H
#else
#define PIXRECO_DET_SETS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace pixreco::detSets::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint32_t, 16> words;
constexpr hn::Rebind<std::uint16_t, decltype(words)> halfWords;
constexpr std::uint32_t lanes = MaxLanes(words);
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Words loadWidened(const std::uint16_t* values) { return PromoteTo(words, LoadU(halfWords, values)); }

/// Iota(words, first) gives the same, but in Highway 1.0 it goes through memory lane by lane.
HWY_INLINE Words countFrom(std::uint32_t first) { return Iota(words, 0) + Set(words, first); }

}  // namespace pixreco::detSets::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
