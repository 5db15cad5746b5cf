// Sorts 32-bit values with Batcher's bitonic network. A network makes a fixed series of comparisons, so it has no
// branches, and a module's few dozen pixels never leave the vector registers. That is faster than a radix sort.
//
// Sorted stretches are merged in pairs until one is left. A merge first compares mirrored values, and then values at
// ever smaller distances. The smaller value of each pair always goes to the lower position:
//
//     merging 4 + 4:   0-7 1-6 2-5 3-4,   then 0-2 1-3 4-6 5-7,   then 0-1 2-3 4-5 6-7
//
// In each step, the two positions of a pair differ in the same bits: here 7, then 2, then 1.
#if defined(PIXRECO_NETWORK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_NETWORK_INL
#undef PIXRECO_NETWORK_INL
#else
#define PIXRECO_NETWORK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE::network {

// These are the compiler's own vectors, because it picks the cheapest instruction for a shuffle that it can see.
constexpr std::size_t lanes = std::clamp<std::size_t>(HWY_LANES(std::uint32_t), 4, 16);
using Vector = std::uint32_t __attribute__((vector_size(4 * lanes)));

/// A function that takes this gets the lane numbers 0, 1, 2, ... as a pack of constants.
using Lanes = std::make_index_sequence<lanes>;

// A block is as many values as are sorted in registers.
constexpr std::size_t blockVectors = 8;
constexpr std::size_t blockSize = blockVectors * lanes;

HWY_INLINE Vector load(const std::uint32_t* from) {
  Vector values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

HWY_INLINE void store(Vector values, std::uint32_t* to) { std::memcpy(to, &values, sizeof values); }

template <std::size_t... Lane>
HWY_INLINE Vector laneNumbers(std::index_sequence<Lane...>) {
  return Vector{Lane...};
}

template <std::size_t... Lane>
HWY_INLINE Vector reversed(Vector values, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(values, values, (lanes - 1 - Lane)...);
}

/// In each lane, puts the smaller value in `low` and the larger in `high`.
HWY_INLINE void order(Vector& low, Vector& high) {
  const Vector smaller = low < high ? low : high;
  const Vector larger = low < high ? high : low;
  low = smaller;
  high = larger;
}

/// The same, but the first lane of `low` is paired with the last lane of `high`, and so on.
HWY_INLINE void orderMirrored(Vector& low, Vector& high) {
  high = reversed(high, Lanes());
  order(low, high);
  high = reversed(high, Lanes());
}

/// Within one vector, orders each lane with the lane whose number differs in these bits.
template <std::size_t Bits, std::size_t... Lane>
HWY_INLINE Vector orderLanes(Vector values, std::index_sequence<Lane...>) {
  Vector smaller = values;
  Vector larger = __builtin_shufflevector(values, values, (Lane ^ Bits)...);
  order(smaller, larger);
  // The lower lane of each pair takes its value from the first vector, and the upper lane from the second.
  return __builtin_shufflevector(smaller, larger, (Lane < (Lane ^ Bits) ? Lane : Lane + lanes)...);
}

/// One step of the network: orders each value with the one whose position differs in these bits, if there is one.
template <std::size_t Bits, std::size_t Count>
HWY_INLINE void step(Vector (&vectors)[Count]) {
  constexpr bool staysWithinVector = Bits < lanes;
  constexpr bool isMirrored = Bits % lanes != 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t j = i ^ (Bits / lanes);
    if constexpr (staysWithinVector) {
      vectors[i] = orderLanes<Bits>(vectors[i], Lanes());
    } else if (i < j && j < Count) {
      if constexpr (isMirrored) {
        orderMirrored(vectors[i], vectors[j]);
      } else {
        order(vectors[i], vectors[j]);
      }
    }
  }
}

/// The steps that finish a merge, from this distance down to 1.
template <std::size_t Distance, std::size_t Count>
HWY_INLINE void finishMerge(Vector (&vectors)[Count]) {
  if constexpr (Distance > 0) {
    step<Distance>(vectors);
    finishMerge<Distance / 2>(vectors);
  }
}

/// Takes sorted stretches of this length, and merges them until one is left.
template <std::size_t Length, std::size_t Count>
HWY_INLINE void mergeAll(Vector (&vectors)[Count]) {
  if constexpr (Length < Count * lanes) {
    step<2 * Length - 1>(vectors);
    finishMerge<Length / 2>(vectors);
    mergeAll<2 * Length>(vectors);
  }
}

/// Sorts values that fit in `Count` vectors.
template <std::size_t Count>
HWY_NOINLINE void sortVectors(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  Vector vectors[Count];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) {
    // A comparison gives all ones where it is true. So the lanes past the end get the largest value, and stay last.
    const Vector positions = laneNumbers(Lanes()) + static_cast<std::uint32_t>(i * lanes);
    vectors[i] = load(from + i * lanes) | (positions >= size);
  }
  mergeAll<1>(vectors);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) store(vectors[i], to + i * lanes);
}

/// Sorts from 1 to blockSize values, with the smallest network that holds them.
HWY_INLINE void sortBlock(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  using Network = decltype(&sortVectors<1>);
  static constexpr Network networks[blockVectors] = {sortVectors<1>, sortVectors<2>, sortVectors<3>, sortVectors<4>,
                                                     sortVectors<6>, sortVectors<6>, sortVectors<8>, sortVectors<8>};
  const std::size_t lastVector = (size - 1) / lanes;
  networks[lastVector](from, size, to);
}

/// A step of a merge whose pairs are at least a block apart. It works in memory.
HWY_INLINE void stepBetweenBlocks(std::uint32_t* values, std::size_t size, std::size_t distance, bool isMirrored) {
  const std::size_t flippedBits = isMirrored ? 2 * distance - lanes : distance;
  // The loop visits the upper block of each pair, which is one whose position has the bit `distance` set.
  for (std::size_t block = distance; block < size; block = (block + blockSize) | distance) {
    for (std::size_t upper = block; upper < block + blockSize; upper += lanes) {
      const std::size_t lower = upper ^ flippedBits;
      Vector low = load(values + lower);
      Vector high = load(values + upper);
      if (isMirrored) {
        orderMirrored(low, high);
      } else {
        order(low, high);
      }
      store(low, values + lower);
      store(high, values + upper);
    }
  }
}

/// The remaining steps of a merge, whose pairs lie within one block. They work in registers.
HWY_INLINE void finishMergeInBlock(std::uint32_t* block) {
  Vector vectors[blockVectors];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < blockVectors; ++i) vectors[i] = load(block + i * lanes);
  finishMerge<blockSize / 2>(vectors);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < blockVectors; ++i) store(vectors[i], block + i * lanes);
}

/// Merges sorted blocks. The last block must be padded with the largest value.
HWY_NOINLINE inline void mergeBlocks(std::uint32_t* values, std::size_t size) {
  const std::size_t padded = (size + blockSize - 1) / blockSize * blockSize;
  for (std::size_t length = blockSize; length < padded; length *= 2) {
    for (std::size_t distance = length; distance >= blockSize; distance /= 2) {
      stepBetweenBlocks(values, padded, distance, /*isMirrored=*/distance == length);
    }
    for (std::size_t first = 0; first < padded; first += blockSize) finishMergeInBlock(values + first);
  }
}

/// Sorts at least one value. It may read and write up to blockSize places past the ends of the two arrays.
HWY_INLINE void sort(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  if (size <= blockSize) {
    sortBlock(from, size, to);
    return;
  }
  std::fill_n(to + size, blockSize, UINT32_MAX);
  for (std::size_t first = 0; first < size; first += blockSize) {
    sortBlock(from + first, std::min(size - first, blockSize), to + first);
  }
  mergeBlocks(to, size);
}

}  // namespace pixreco::detail::HWY_NAMESPACE::network
HWY_AFTER_NAMESPACE();

#endif
