// Stage 3 of the CPU's clustering: joins the pixels that touch.
//
// It takes a chunk's sorted keys, and gives work.parents, in which each cluster is a tree. A pixel's parent is an
// earlier pixel of its cluster. The root is the cluster's first pixel, and is its own parent.
//
//     pixels:  0 . 3        pixel:   0 1 2 3 4
//              1 2 .        parent:  0 0 0 2 4
//              . . .
//              . . 4
#if defined(PIXRECO_LINK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_LINK_INL
#undef PIXRECO_LINK_INL
#else
#define PIXRECO_LINK_INL
#endif

#include <algorithm>

#include "../Morphing.h"
#include "Trees.h"
#include "Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

/// The loop does not stop at the first duplicate, so that it vectorises.
inline bool hasDuplicates(const Key* keys, std::size_t pixels) {
  int found = 0;
  for (std::size_t i = 1; i < pixels; ++i) found |= keys[i] == keys[i - 1];
  return found != 0;
}

/// Takes every copy of a repeated pixel out of the chunk, and marks its digi as removed.
inline void removeDuplicates(ClusterWorkspace& work, Chunk& chunk, View<Digis> digis) {
  Key* keys = work.keys.data();
  std::uint32_t* rows = work.digis.data();
  const SortedPixels pixels{.keys = keys, .begin = 0, .end = chunk.pixels, .removeDuplicates = true};
  for (std::uint32_t i = 0; i < pixels.end; ++i) {
    if (!pixels.pixelStatus(i)) digis.moduleInd(rows[i]) = invalidModuleId;
  }
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < pixels.end; ++i) {
    if (digis.moduleInd(rows[i]) == invalidModuleId) continue;
    keys[kept] = keys[i];
    rows[kept] = rows[i];
    ++kept;
  }
  chunk.pixels = kept;
}

/// Surrounds the keys with ones that touch nothing, so that the vector loops need no test for the ends.
inline void padKeys(Key* keys, std::size_t pixels) {
  constexpr int margin = 32;
  constexpr Key beforeAllModules = -moduleStep;
  constexpr Key afterAllModules = Key{Chunk::maxModules + 1} * moduleStep;
  constexpr Key outOfReach = 8 * columnStep;
  std::fill_n(keys - margin, margin, beforeAllModules);
  for (int i = 0; i < margin; ++i) keys[pixels + i] = afterAllModules + i * outOfReach;
}

/// Does for distinct pixels what SortedPixels::linksOf does, with a pixel in each lane. All lanes look back together,
/// one place at a time, until each has passed its neighbours in the previous column. That seldom takes many steps.
HWY_NOINLINE inline void linkDistinct(ClusterWorkspace& work, std::size_t pixels) {
  constexpr int stepsBetweenTests = 4;
  const Key* keys = work.keys.data();
  std::uint32_t* parents = work.parents.data();
  std::uint32_t* partners = work.partners.reserve(pixels);
  Flags needsPartner(work.flags, pixels);
  const auto one = Set(ints, 1);
  const auto noLane = FirstN(ints, 0);
  // As a vector, a mask is -1 where it is true.
  const auto minusOneWhere = [](auto mask, auto values) { return Add(values, VecFromMask(ints, mask)); };

  auto own = Iota(ints, 0);
  for (std::size_t i = 0; i < pixels; i += Lanes(ints)) {
    const auto key = Load(ints, keys + i);
    const auto level = Sub(key, Set(ints, columnStep));
    const auto lower = Sub(level, one);
    const auto higher = Add(level, one);
    const auto beforeLower = Sub(lower, one);

    auto first = own;  // This becomes the first pixel that is not before `lower`.
    auto hasLower = noLane;
    auto hasLevel = noLane;
    auto hasHigher = noLane;
    auto stillLooking = noLane;
    const Key* earlier = keys + i;
    const auto lookBack = [&] {
      --earlier;
      const auto other = LoadU(ints, earlier);
      stillLooking = Gt(other, beforeLower);
      first = minusOneWhere(stillLooking, first);
      hasLower = Or(hasLower, Eq(other, lower));
      hasLevel = Or(hasLevel, Eq(other, level));
      hasHigher = Or(hasHigher, Eq(other, higher));
    };
    // The first few steps are hardly ever enough, so no test follows them.
    for (int step = 0; step < stepsBetweenTests; ++step) lookBack();
    do {
      for (int step = 0; step < stepsBetweenTests; ++step) lookBack();
    } while (!AllFalse(ints, stillLooking));

    const auto hasUp = Eq(LoadU(ints, keys + i - 1), Sub(key, one));
    const auto upOrOwn = minusOneWhere(hasUp, own);
    const auto touchesPreviousColumn = Or(Or(hasLower, hasLevel), hasHigher);
    const auto parent = IfThenElse(touchesPreviousColumn, first, upOrOwn);
    // Without `level`, nothing else joins `higher` to `lower` or to `up`. It is then the pixel that follows `lower`.
    const auto partner = IfThenElse(hasLower, Add(first, one), upOrOwn);
    Store(BitCast(words, parent), words, parents + i);
    Store(BitCast(words, partner), words, partners + i);
    needsPartner.set(ints, i, AndNot(hasLevel, And(hasHigher, Or(hasLower, hasUp))));
    own = Add(own, Set(ints, Lanes(ints)));
  }
  needsPartner.forEachSet([&](std::uint32_t i) { join(parents, i, partners[i]); });
}

inline void linkWithDuplicates(ClusterWorkspace& work, std::uint32_t count) {
  const SortedPixels pixels{.keys = work.keys.data(), .begin = 0, .end = count, .removeDuplicates = false};
  for (std::uint32_t i = 0; i < count; ++i) {
    const Links links = pixels.linksOf(i);
    work.parents.data()[i] = links.parent;
    if (links.partner != i) join(work.parents.data(), i, links.partner);
  }
}

/// For the vector of pixels from `first` on, tells which have an earlier pixel of another cluster within the reach of a
/// hop. The lanes look back together, as in linkDistinct.
HWY_INLINE auto hasForeignNear(const Key* keys, const std::uint32_t* roots, std::ptrdiff_t first) {
  constexpr int stepsBetweenTests = 8;
  const auto root = LoadU(words, roots + first);
  const auto corner = Sub(LoadU(ints, keys + first), Set(ints, morphingReach * (columnStep + 1)));
  auto found = FirstN(ints, 0);
  auto stillLooking = found;
  std::ptrdiff_t earlier = first;
  do {
    for (int step = 0; step < stepsBetweenTests; ++step) {
      --earlier;
      const auto other = LoadU(ints, keys + earlier);
      // The keys are compared directly, because their difference can overflow between the two paddings.
      stillLooking = Not(Lt(other, corner));
      const auto rowsFromCorner = And(Sub(other, corner), Set(ints, keyRowBits));
      const auto isNear = And(stillLooking, Lt(rowsFromCorner, Set(ints, 2 * morphingReach + 1)));
      const auto isSameCluster = RebindMask(ints, Eq(LoadU(words, roots + earlier), root));
      found = Or(found, AndNot(isSameCluster, isNear));
    }
  } while (!AllFalse(ints, stillLooking));
  return found;
}

/// Joins the clusters of one module that bridges connect.
HWY_NOINLINE inline void morph(ClusterWorkspace& work, const SortedPixels& pixels, ModuleShape shape, bool distinct) {
  // Parents come before their children, so one pass makes the root the parent of every pixel.
  std::uint32_t* parents = work.parents.data();
  for (std::uint32_t i = pixels.begin; i < pixels.end; ++i) parents[i] = parents[parents[i]];

  const auto joinOverBridges = [&](std::uint32_t i) {
    const auto isForeign = [&](std::uint32_t j) { return rootOf(parents, j) != rootOf(parents, i); };
    forEachBridged(pixels, i, shape, isForeign, [&](std::uint32_t j) { join(parents, i, j); });
  };
  if (!distinct) {
    // Looking back over many copies of a pixel would take quadratic time, so every pixel is searched.
    for (std::uint32_t i = pixels.begin; i < pixels.end; ++i) joinOverBridges(i);
    return;
  }

  // Few pixels have another cluster near them, and only those need the search for bridges.
  Flags candidates(work.flags, pixels.end - pixels.begin);
  for (std::uint32_t i = pixels.begin; i < pixels.end; i += Lanes(ints)) {
    candidates.set(ints, i - pixels.begin, hasForeignNear(pixels.keys, parents, i));
  }
  candidates.forEachSet([&](std::uint32_t i) { joinOverBridges(pixels.begin + i); });
}

/// Builds the trees. If it removes duplicates, the chunk has fewer pixels afterwards.
inline void findClus(ClusterWorkspace& work, Chunk& chunk, const ClusterSettings& settings, View<Digis> digis) {
  Key* keys = work.keys.data();
  bool distinct = !hasDuplicates(keys, chunk.pixels);
  if (!distinct && settings.removeDuplicates) {
    removeDuplicates(work, chunk, digis);
    distinct = true;
  }
  padKeys(keys, chunk.pixels);
  work.parents.reserve(chunk.pixels);
  if (distinct) {
    linkDistinct(work, chunk.pixels);
  } else {
    linkWithDuplicates(work, chunk.pixels);
  }

  if (settings.morphing == nullptr) return;
  const auto firstPixelOf = [&](std::uint32_t module) -> std::uint32_t {
    const Key lowestKey = static_cast<Key>(module - chunk.firstModule) * moduleStep;
    return std::lower_bound(keys, keys + chunk.pixels, lowestKey) - keys;
  };
  for (std::uint32_t module = chunk.firstModule; module < chunk.endModule; ++module) {
    if (settings.morphing[module] == 0) continue;
    const SortedPixels pixels{keys, firstPixelOf(module), firstPixelOf(module + 1), /*removeDuplicates=*/false};
    morph(work, pixels, settings.shapes[module], distinct);
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
