#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace pixreco::simulation {

/// Sorts items by a key of up to 32 bits, one byte at a time, and keeps the order of equal ones. On an event's pixels,
/// std::sort would take as long as all the rest of the simulation.
template <class Item, class KeyOf>
void radixSort(std::span<Item> items, KeyOf keyOf) {
  constexpr int digitBits = 8;
  constexpr std::uint32_t digits = 1 << digitBits;

  std::uint32_t usedBits = 0;
  for (const Item& item : items) usedBits |= keyOf(item);

  std::vector<Item> spare(items.size());
  std::span<Item> from = items;
  std::span<Item> to = spare;
  for (int shift = 0; shift < 32 && (usedBits >> shift) != 0; shift += digitBits) {
    const auto digitOf = [&](const Item& item) { return (keyOf(item) >> shift) % digits; };
    std::array<std::uint32_t, digits> places = {};
    for (const Item& item : from) ++places[digitOf(item)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Item& item : from) {
      std::uint32_t& place = places[digitOf(item)];
      to[place] = item;
      ++place;
    }
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace pixreco::simulation
