// Sorts 32-bit values with Batcher's bitonic network, in the form whose comparisons all go one way and which
// therefore works for any length. A module's few dozen pixels are sorted within the vector registers, several times
// faster than by a radix sort. Compiled once for each instruction set.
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

// The compiler's own vectors, since it picks the cheapest instruction for a shuffle that it can see.
constexpr std::size_t lanes = std::clamp<std::size_t>(HWY_LANES(std::uint32_t), 4, 16);
using Vector = std::uint32_t __attribute__((vector_size(4 * lanes)));
using Lanes = std::make_index_sequence<lanes>;

/// As many vectors as are sorted in registers.
constexpr std::size_t blockVectors = 8, blockSize = blockVectors * lanes;

HWY_INLINE Vector load(const std::uint32_t* from) {
  Vector values;
  std::memcpy(&values, from, sizeof values);
  return values;
}
HWY_INLINE void store(Vector values, std::uint32_t* to) { std::memcpy(to, &values, sizeof values); }

template <std::size_t... Lane>
HWY_INLINE Vector iota(std::index_sequence<Lane...>) {
  return Vector{Lane...};
}

template <std::size_t... Lane>
HWY_INLINE Vector reversed(Vector values, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(values, values, (lanes - 1 - Lane)...);
}

HWY_INLINE void order(Vector& low, Vector& high) {
  const Vector smaller = low < high ? low : high;
  high = low < high ? high : low;
  low = smaller;
}

HWY_INLINE void orderMirrored(Vector& low, Vector& high) {
  high = reversed(high, Lanes());
  order(low, high);
  high = reversed(high, Lanes());
}

/// Orders each lane with the one whose number differs in these bits.
template <std::size_t Bits, std::size_t... Lane>
HWY_INLINE Vector orderLanes(Vector low, std::index_sequence<Lane...>) {
  Vector high = __builtin_shufflevector(low, low, (Lane ^ Bits)...);
  order(low, high);
  return __builtin_shufflevector(low, high, (Lane < (Lane ^ Bits) ? Lane : Lane + lanes)...);
}

/// One step: orders each value with the one whose position differs in these bits, if there is one.
template <std::size_t Bits, std::size_t Count>
HWY_INLINE void step(Vector (&vectors)[Count]) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) {
    const std::size_t j = i ^ Bits / lanes;
    if constexpr (Bits < lanes) {
      vectors[i] = orderLanes<Bits>(vectors[i], Lanes());
    } else if (i < j && j < Count) {
      Bits % lanes == 0 ? order(vectors[i], vectors[j]) : orderMirrored(vectors[i], vectors[j]);
    }
  }
}

/// The steps that finish a merge, from this distance down.
template <std::size_t Distance, std::size_t Count>
HWY_INLINE void finishMerge(Vector (&vectors)[Count]) {
  if constexpr (Distance > 0) {
    step<Distance>(vectors);
    finishMerge<Distance / 2>(vectors);
  }
}

/// Given sorted stretches of this length, merges them until there is one.
template <std::size_t Length, std::size_t Count>
HWY_INLINE void mergeAll(Vector (&vectors)[Count]) {
  if constexpr (Length < Count * lanes) {
    step<2 * Length - 1>(vectors);
    finishMerge<Length / 2>(vectors);
    mergeAll<2 * Length>(vectors);
  }
}

template <std::size_t Count>
HWY_NOINLINE void sortVectors(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  Vector vectors[Count];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) {
    vectors[i] = load(from + i * lanes) | (iota(Lanes()) + static_cast<std::uint32_t>(i * lanes) >= size);
  }
  mergeAll<1>(vectors);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Count; ++i) store(vectors[i], to + i * lanes);
}

HWY_INLINE void sortBlock(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  static constexpr decltype(&sortVectors<1>) bySize[blockVectors] = {sortVectors<1>, sortVectors<2>, sortVectors<3>,
                                                                     sortVectors<4>, sortVectors<6>, sortVectors<6>,
                                                                     sortVectors<8>, sortVectors<8>};
  bySize[(size - 1) / lanes](from, size, to);
}

/// Merges sorted blocks in memory.
HWY_NOINLINE inline void mergeBlocks(std::uint32_t* values, std::size_t size) {
  const std::size_t padded = (size + blockSize - 1) / blockSize * blockSize;
  for (std::size_t length = blockSize; length < padded; length *= 2) {
    for (std::size_t distance = length; distance >= blockSize; distance /= 2) {
      for (std::size_t block = distance; block < padded; block = (block + blockSize) | distance) {
        for (std::size_t j = block; j < block + blockSize; j += lanes) {
          const std::size_t i = j ^ (distance == length ? 2 * length - lanes : distance);
          Vector low = load(values + i), high = load(values + j);
          distance == length ? orderMirrored(low, high) : order(low, high);
          store(low, values + i);
          store(high, values + j);
        }
      }
    }
    for (std::uint32_t* block = values; block < values + padded; block += blockSize) {
      Vector vectors[blockVectors];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < blockVectors; ++i) vectors[i] = load(block + i * lanes);
      finishMerge<blockSize / 2>(vectors);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < blockVectors; ++i) store(vectors[i], block + i * lanes);
    }
  }
}

/// Sorts at least one value. It may read and write up to blockSize places past the ends.
HWY_INLINE void sort(const std::uint32_t* from, std::uint32_t size, std::uint32_t* to) {
  if (size <= blockSize) return sortBlock(from, size, to);
  std::fill_n(to + size, blockSize, UINT32_MAX);
  for (std::size_t first = 0; first < size; first += blockSize)
    sortBlock(from + first, std::min(size - first, blockSize), to + first);
  mergeBlocks(to, size);
}

}  // namespace pixreco::detail::HWY_NAMESPACE::network
HWY_AFTER_NAMESPACE();

#endif
