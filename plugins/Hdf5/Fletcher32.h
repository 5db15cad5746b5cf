#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace pixreco::hdf5 {

/// What HDF5's filter of that name appends to a chunk, several times faster. The size must be a multiple of 512.
inline std::uint32_t fletcher32(std::span<const std::byte> bytes) {
  constexpr std::uint16_t blockWords = 256;  // whose weighted sum still fits in 32 bits
  std::uint64_t sum = 0, sumOfSums = 0;
  for (std::uint16_t words[blockWords]; !bytes.empty(); bytes = bytes.subspan(sizeof words)) {
    std::memcpy(words, bytes.data(), sizeof words);
    std::uint32_t plain = 0, weighted = 0;
    for (std::uint16_t i = 0, weight = blockWords; i < blockWords; ++i, --weight) {
      plain += words[i];
      weighted += std::uint32_t{words[i]} * weight;
    }
    sumOfSums += blockWords * sum + weighted;
    sum += plain;
  }
  // HDF5 takes the words as big-endian. In ones' complement, that only swaps the bytes of the result.
  const auto fold = [](std::uint64_t value) -> std::uint32_t {
    return value == 0 ? 0 : __builtin_bswap16((value - 1) % 0xFFFF + 1);
  };
  return fold(sumOfSums) << 16 | fold(sum);
}

}  // namespace pixreco::hdf5
