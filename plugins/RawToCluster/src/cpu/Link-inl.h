// Joins a chunk's sorted pixels into trees, one for each cluster, whose root is its first pixel. Compiled once for
// each instruction set.
#if defined(PIXRECO_LINK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_LINK_INL
#undef PIXRECO_LINK_INL
#else
#define PIXRECO_LINK_INL
#endif

#include "../Morphing.h"
#include "Sort-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

inline std::uint32_t rootOf(std::uint32_t* parents, std::uint32_t pixel) {
  while (parents[pixel] != pixel) pixel = parents[pixel] = parents[parents[pixel]];
  return pixel;
}

inline void join(std::uint32_t* parents, std::uint32_t one, std::uint32_t other) {
  one = rootOf(parents, one);
  other = rootOf(parents, other);
  parents[std::max(one, other)] = std::min(one, other);
}

inline bool hasDuplicates(const Key* keys, std::size_t pixels) {
  int found = 0;
  for (std::size_t i = 1; i < pixels; ++i) found |= keys[i] == keys[i - 1];
  return found != 0;
}

/// Takes every copy of a repeated pixel out of the chunk.
inline void removeDuplicates(ClusterWorkspace& work, Chunk& chunk, View<Digis> digis) {
  Key* keys = work.keys.data();
  std::uint32_t* rows = work.digis.data();
  const SortedPixels pixels{keys, 0, chunk.pixels, true};
  for (std::uint32_t i = 0; i < pixels.end; ++i) {
    if (!pixels.pixelStatus(i)) digis.moduleInd(rows[i]) = invalidModuleId;
  }
  chunk.pixels = 0;
  for (std::uint32_t i = 0; i < pixels.end; ++i) {
    keys[chunk.pixels] = keys[i];
    rows[chunk.pixels] = rows[i];
    chunk.pixels += digis.moduleInd(rows[i]) != invalidModuleId;
  }
}

/// Surrounds the keys with ones that touch nothing.
inline void padKeys(Key* keys, std::size_t pixels) {
  constexpr int margin = 32;
  std::fill_n(keys - margin, margin, -moduleStep);
  for (int i = 0; i < margin; ++i) keys[pixels + i] = Key{Chunk::maxModules + 1} * moduleStep + 8 * i * columnStep;
}

/// SortedPixels::linksOf for distinct pixels, a vector at a time: each lane looks back until it has passed its
/// neighbours in the previous column, which are seldom more than a few places away.
HWY_NOINLINE inline void linkDistinct(ClusterWorkspace& work, std::size_t pixels) {
  const Key* keys = work.keys.data();
  std::uint32_t* parents = work.parents.data();
  std::uint32_t* partners = work.partners.reserve(pixels);
  Flags needsJoin(work.flags, pixels);
  const auto one = Set(ints, 1);
  auto own = Iota(ints, 0);
  for (std::size_t i = 0; i < pixels; i += Lanes(ints), own = Add(own, Set(ints, Lanes(ints)))) {
    const auto key = Load(ints, keys + i);
    const auto level = Sub(key, Set(ints, columnStep)), lower = Sub(level, one), higher = Add(level, one);
    const auto passed = Sub(lower, one);
    auto first = own;  // becomes the first pixel that is not before `lower`
    auto hasLower = FirstN(ints, 0), hasLevel = hasLower, hasHigher = hasLower, looking = hasLower;
    const Key* earlier = keys + i;
    const auto lookBack = [&] {
      const auto other = LoadU(ints, --earlier);
      looking = Gt(other, passed);
      first = Add(first, VecFromMask(ints, looking));
      hasLower = Or(hasLower, Eq(other, lower));
      hasLevel = Or(hasLevel, Eq(other, level));
      hasHigher = Or(hasHigher, Eq(other, higher));
    };
    for (int step = 0; step < 4; ++step) lookBack();
    do {
      for (int step = 0; step < 4; ++step) lookBack();
    } while (!AllFalse(ints, looking));

    const auto hasUp = Eq(LoadU(ints, keys + i - 1), Sub(key, one));
    const auto up = Add(own, VecFromMask(ints, hasUp));
    Store(BitCast(words, IfThenElse(Or(Or(hasLower, hasLevel), hasHigher), first, up)), words, parents + i);
    Store(BitCast(words, IfThenElse(hasLower, Add(first, one), up)), words, partners + i);
    needsJoin.set(ints, i, AndNot(hasLevel, And(hasHigher, Or(hasLower, hasUp))));
  }
  needsJoin.forEachSet([&](std::uint32_t i) { join(parents, i, partners[i]); });
}

inline void linkWithDuplicates(ClusterWorkspace& work, std::uint32_t count) {
  const SortedPixels pixels{work.keys.data(), 0, count, false};
  for (std::uint32_t i = 0; i < count; ++i) {
    const Links links = pixels.linksOf(i);
    work.parents.data()[i] = links.parent;
    if (links.partner != i) join(work.parents.data(), i, links.partner);
  }
}

/// Joins the clusters of one module that bridges connect. Few pixels have another cluster near enough, and a vector
/// look-back finds those.
HWY_NOINLINE inline void morph(ClusterWorkspace& work, const SortedPixels& pixels, ModuleShape shape, bool distinct) {
  std::uint32_t* parents = work.parents.data();
  for (std::uint32_t i = pixels.begin; i < pixels.end; ++i) parents[i] = parents[parents[i]];
  const auto bridge = [&](std::uint32_t i) {
    forEachBridged(
        pixels, i, shape, [&](std::uint32_t j) { return rootOf(parents, j) != rootOf(parents, i); },
        [&](std::uint32_t j) { join(parents, i, j); });
  };
  if (!distinct) {  // looking back over many copies of a pixel would take quadratic time
    for (std::uint32_t i = pixels.begin; i < pixels.end; ++i) bridge(i);
    return;
  }

  Flags candidates(work.flags, pixels.end - pixels.begin);
  for (std::uint32_t i = pixels.begin; i < pixels.end; i += Lanes(ints)) {
    const auto key = LoadU(ints, pixels.keys + i);
    const auto root = LoadU(words, parents + i);
    const auto corner = Sub(key, Set(ints, morphingReach * (columnStep + 1)));
    auto near = FirstN(ints, 0), looking = near;
    std::ptrdiff_t earlier = i;
    do {
      for (int step = 0; step < 8; ++step) {
        const auto other = LoadU(ints, pixels.keys + --earlier), offset = Sub(other, corner);
        looking = Not(Lt(other, corner));  // the offset overflows between the two paddings
        const auto rowNear = Lt(And(offset, Set(ints, columnStep - 1)), Set(ints, 2 * morphingReach + 1));
        near = Or(near, AndNot(RebindMask(ints, Eq(LoadU(words, parents + earlier), root)), And(looking, rowNear)));
      }
    } while (!AllFalse(ints, looking));
    candidates.set(ints, i - pixels.begin, near);
  }
  candidates.forEachSet([&](std::uint32_t i) { bridge(pixels.begin + i); });
}

/// Leaves each pixel with a parent that is itself, if it is the first of its cluster, or an earlier pixel of it.
inline void findClus(ClusterWorkspace& work, Chunk& chunk, const ClusterSettings& settings, View<Digis> digis) {
  Key* keys = work.keys.data();
  bool distinct = !hasDuplicates(keys, chunk.pixels);
  if (!distinct && settings.removeDuplicates) {
    removeDuplicates(work, chunk, digis);
    distinct = true;
  }
  padKeys(keys, chunk.pixels);
  work.parents.reserve(chunk.pixels);
  distinct ? linkDistinct(work, chunk.pixels) : linkWithDuplicates(work, chunk.pixels);

  for (std::uint32_t module = chunk.firstModule; settings.morphing != nullptr && module < chunk.endModule; ++module) {
    if (settings.morphing[module] == 0) continue;
    const auto start = [&](std::uint32_t index) {
      return static_cast<std::uint32_t>(
          std::lower_bound(keys, keys + chunk.pixels, Key(index - chunk.firstModule) * moduleStep) - keys);
    };
    morph(work, {keys, start(module), start(module + 1), false}, settings.shapes[module], distinct);
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
