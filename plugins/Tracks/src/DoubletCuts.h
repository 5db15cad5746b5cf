// Which two hits make a doublet, and where to look for the outer one. Both back ends use exactly this arithmetic.
#pragma once

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/algorithm/Math.h>

#include "TrackingSetup.h"

namespace pixreco::detail::tracking {

constexpr std::int32_t unitsPerTurn = 65536;

/// The hits of a layer are sorted into this many bins of azimuth, so that a window is a run of memory.
constexpr std::uint32_t binsPerLayer = 1024;
constexpr std::uint32_t unitsPerBin = unitsPerTurn / binsPerLayer;

constexpr const char* misplacedHits =
    "the hits are not in the order of their layers, or in a module that the geometry lacks";

/// What the doublet cuts need of a hit. The two integers are exact as floats, which keeps vector code to one type.
struct alignas(16) SearchHit {
  float z;
  float r;
  float azimuth;  ///< Its iphi, counted from 0 to 65535.
  float size;     ///< Its clusterSizeY, or unknownSize.
};

/// The size of a cluster at a module's edge, or in a damaged sensor. The cuts on size are written as reasons to
/// reject, and no comparison with NaN is true, so such a hit passes them all.
constexpr float unknownSize = std::numeric_limits<float>::quiet_NaN();

PIXRECO_INLINE std::uint32_t azimuthBin(std::int16_t iphi) { return static_cast<std::uint16_t>(iphi) / unitsPerBin; }

PIXRECO_INLINE SearchHit searchHit(View<const Hits> hits, std::uint32_t row, ModuleRole role) {
  const std::int16_t size = hits.clusterSizeY(row);
  return {.z = hits.zGlobal(row),
          .r = hits.rGlobal(row),
          .azimuth = static_cast<float>(static_cast<std::uint16_t>(hits.iphi(row))),
          .size = math::select(math::allOf(size > 0, !role.ignoresSize), static_cast<float>(size), unknownSize)};
}

/// The cuts on the inner hit alone.
PIXRECO_INLINE bool canBeInner(const PairCuts& pair, SearchHit inner) {
  const bool tooShort = inner.size < pair.minSize;
  return math::allOf(pair.innerZ.contains(inner.z), pair.innerR.contains(inner.r), !tooShort);
}

/// Consecutive sorted hits of the outer layer, among which the partners of some inner hits are.
struct Window {
  std::uint32_t begin, end;
  float shift;  ///< It is added to the inner azimuths: a whole turn if the run lies across the seam, and else 0.
};

/// Calls use(Window) for inner hits between two azimuths: once, and again where the window crosses the seam at which
/// the azimuth starts anew from 0. `binStart` says where each bin of the outer layer begins, and where the last ends.
template <class Use>
PIXRECO_INLINE void forEachWindow(const PairCuts& pair, float lowestAzimuth, float highestAzimuth,
                                  const std::uint32_t* binStart, Use use) {
  constexpr std::int32_t lastUnit = unitsPerTurn - 1;
  const std::int32_t from = static_cast<std::int32_t>(lowestAzimuth) - pair.window;
  const std::int32_t to = static_cast<std::int32_t>(highestAzimuth) + pair.window;
  const std::int32_t firstShift = to > lastUnit ? -unitsPerTurn : 0;
  const std::int32_t lastShift = from < 0 ? unitsPerTurn : 0;
  for (std::int32_t shift = firstShift; shift <= lastShift; shift += unitsPerTurn) {
    const std::uint32_t firstBin = (from + shift < 0 ? 0 : from + shift) / unitsPerBin;
    const std::uint32_t lastBin = (to + shift > lastUnit ? lastUnit : to + shift) / unitsPerBin;
    use(Window{binStart[firstBin], binStart[lastBin + 1], static_cast<float>(shift)});
  }
}

/// The cuts that only a pair with `hasRareCuts` needs.
PIXRECO_INLINE bool passesRareCuts(const CommonDoubletCuts& common, const PairCuts& pair, SearchHit inner,
                                   SearchHit outer) {
  const float dz = outer.z - inner.z;
  // The length of a barrel cluster follows from the slope of the doublet.
  const float expectedSize = math::trunc(math::abs(dz / (outer.r - inner.r)) * common.sizePerSlope + 0.5F);
  const bool wrongSize = math::abs(inner.size - expectedSize) > pair.maxSizeResidual;
  return math::allOf(pair.outerZ.contains(outer.z), pair.outerR.contains(outer.r), pair.deltaZ.contains(dz),
                     !wrongSize);
}

/// The cuts on both hits. It has no branches, so that a loop over hits vectorises.
template <bool RareCuts>
PIXRECO_INLINE bool isDoublet(const CommonDoubletCuts& common, const PairCuts& pair, SearchHit inner, SearchHit outer) {
  constexpr float radiansPerUnit = 2 * math::pi / unitsPerTurn;
  const float dr = outer.r - inner.r;
  const float units = math::abs(outer.azimuth - inner.azimuth);
  const float angle = units * radiansPerUnit;

  const bool inWindow = units <= static_cast<float>(pair.window);
  const bool stepsOutwards = math::allOf(dr > 0, dr <= pair.maxDr);
  // The line through both hits in r and z meets the beam within maxZ0.
  const bool fromBeam = math::abs(inner.z * outer.r - inner.r * outer.z) <= common.maxZ0 * dr;
  // The circle through both hits and the beam is large enough.
  const bool stiff = angle * angle * (common.minDiameterSquared - inner.r * outer.r) <= dr * dr;
  // A particle crosses all barrel layers at one angle, so its clusters there are about equally long.
  const bool sizesDiffer = math::abs(outer.size - inner.size) > pair.maxSizeDifference;

  const bool passes = math::allOf(inWindow, stepsOutwards, fromBeam, stiff, !sizesDiffer);
  if constexpr (RareCuts) return math::allOf(passes, passesRareCuts(common, pair, inner, outer));
  return passes;
}

}  // namespace pixreco::detail::tracking
