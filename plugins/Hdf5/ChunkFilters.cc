#include "ChunkFilters.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "Deflate.h"

namespace pixreco::hdf5 {
namespace {

/// Stores the first bytes of all values, then their second bytes, and so on. Neighbours then resemble each other, and
/// compress better. Like the rest of pixreco, this takes the machine to be little-endian.
template <class Value>
void shuffleAs(std::span<const std::byte> values, std::uint8_t* shuffled) {
  const std::size_t count = values.size() / sizeof(Value);
  for (std::size_t place = 0; place < sizeof(Value); ++place) {
    for (std::size_t i = 0; i < count; ++i) {
      Value value = 0;
      std::memcpy(&value, values.data() + i * sizeof(Value), sizeof(Value));
      shuffled[place * count + i] = static_cast<std::uint8_t>(value >> (8 * place));
    }
  }
}

void shuffle(std::span<const std::byte> values, std::size_t width, std::uint8_t* shuffled) {
  // clang-format off
  switch (width) {
    case 1:  shuffleAs<std::uint8_t>(values, shuffled); break;
    case 2:  shuffleAs<std::uint16_t>(values, shuffled); break;
    case 4:  shuffleAs<std::uint32_t>(values, shuffled); break;
    default: shuffleAs<std::uint64_t>(values, shuffled); break;
  }
  // clang-format on
}

/// Fletcher's checksum has two parts: the sum of all 16-bit words, and the sum of that sum's values after each word.
struct FletcherSums {
  /// The longest block whose weighted sum fits in 32 bits.
  static constexpr std::uint16_t blockWords = 256;

  void addWord(std::uint16_t word) {
    sum += word;
    sumOfSums += sum;
  }

  /// The same as addWord() for each word, but in a form that the compiler can vectorise.
  void addBlock(const std::byte* block) {
    std::uint32_t plain = 0;
    std::uint32_t weighted = 0;
    std::uint16_t weight = blockWords;
    for (std::size_t i = 0; i < blockWords; ++i) {
      std::uint16_t word = 0;
      std::memcpy(&word, block + i * sizeof word, sizeof word);
      plain += word;
      weighted += std::uint32_t{word} * weight;
      --weight;
    }
    sumOfSums += blockWords * sum + weighted;
    sum += plain;
  }

  std::uint64_t sum = 0;
  std::uint64_t sumOfSums = 0;
};

/// Reduces a sum to 16 bits in ones' complement, where only a sum of zeros gives 0.
std::uint32_t foldSum(std::uint64_t sum) {
  if (sum == 0) return 0;
  const auto folded = static_cast<std::uint16_t>((sum - 1) % 0xFFFF + 1);
  // HDF5 takes the words as big-endian. In ones' complement, that only swaps the two bytes of the result.
  return __builtin_bswap16(folded);
}

std::uint32_t fletcher32(std::span<const std::byte> bytes) {
  constexpr std::size_t blockBytes = FletcherSums::blockWords * sizeof(std::uint16_t);
  FletcherSums sums;
  std::size_t done = 0;
  for (; done + blockBytes <= bytes.size(); done += blockBytes) sums.addBlock(&bytes[done]);
  for (; done < bytes.size(); done += sizeof(std::uint16_t)) {
    std::uint16_t word = 0;  // An odd last byte is padded with a zero.
    std::memcpy(&word, &bytes[done], std::min(sizeof word, bytes.size() - done));
    sums.addWord(word);
  }
  return foldSum(sums.sumOfSums) << 16 | foldSum(sums.sum);
}

}  // namespace

std::size_t applyFilters(std::span<std::byte> buffer, std::size_t valueBytes, std::size_t width, int compression) {
  std::size_t size = valueBytes;
  if (compression > 0) {
    thread_local std::vector<std::uint8_t> shuffled;
    shuffled.resize(valueBytes);
    shuffle(buffer.first(valueBytes), width, shuffled.data());
    const std::span room(reinterpret_cast<std::uint8_t*>(buffer.data()), buffer.size() - sizeof(std::uint32_t));
    size = deflateChunk(shuffled, compression, room);
  }
  const std::uint32_t checksum = fletcher32(buffer.first(size));
  std::memcpy(&buffer[size], &checksum, sizeof checksum);
  return size + sizeof checksum;
}

}  // namespace pixreco::hdf5
