#include "NumberSet.h"

#include <algorithm>
#include <iterator>
#include <span>

namespace pixreco::input {
namespace {

constexpr std::size_t mostInBlock = 256;
constexpr int bitsPerByte = 7;
constexpr std::uint8_t moreFollows = 1 << bitsPerByte;

std::vector<std::uint8_t> gapsBetween(std::span<const std::uint64_t> numbers) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(2 * numbers.size());
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    std::uint64_t gap = numbers[i] - numbers[i - 1];
    for (; gap >= moreFollows; gap >>= bitsPerByte) bytes.push_back(gap % moreFollows + moreFollows);
    bytes.push_back(gap);
  }
  bytes.shrink_to_fit();
  return bytes;
}

std::vector<std::uint64_t> numbersFrom(std::uint64_t first, std::span<const std::uint8_t> gaps) {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(mostInBlock + 1);
  numbers.push_back(first);
  std::uint64_t gap = 0;
  int shift = 0;
  for (const std::uint8_t byte : gaps) {
    gap |= static_cast<std::uint64_t>(byte % moreFollows) << shift;
    shift += bitsPerByte;
    if (byte >= moreFollows) continue;
    numbers.push_back(numbers.back() + gap);
    gap = 0;
    shift = 0;
  }
  return numbers;
}

}  // namespace

bool NumberSet::insert(std::uint64_t number) {
  if (blocks_.empty()) {
    blocks_[number] = {};
    return true;
  }

  // The number belongs to the last block that begins at or below it, or else to the first.
  auto block = blocks_.upper_bound(number);
  if (block != blocks_.begin()) block = std::prev(block);
  std::vector<std::uint64_t> numbers = numbersFrom(block->first, block->second);
  const auto place = std::ranges::lower_bound(numbers, number);
  if (place != numbers.end() && *place == number) return false;
  numbers.insert(place, number);

  blocks_.erase(block);
  const std::span<const std::uint64_t> all = numbers;
  const std::size_t inFirst = all.size() > mostInBlock ? all.size() / 2 : all.size();
  blocks_[all.front()] = gapsBetween(all.first(inFirst));
  if (inFirst < all.size()) blocks_[all[inFirst]] = gapsBetween(all.subspan(inFirst));
  return true;
}

}  // namespace pixreco::input
