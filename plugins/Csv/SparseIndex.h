#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pixreco::csv {

/// Remembers where some items of a long sequence begin, so that any item can be reached by a short walk. Its memory is
/// bounded: whenever it is full, it forgets every second place.
template <class Place>
class SparseIndex {
 public:
  /// The items must be offered in order from 0. Those that were offered before are ignored.
  void offer(std::uint64_t item, const Place& place) {
    if (item != places_.size() * stride_) return;
    if (places_.size() == maxPlaces) thinOut();
    places_.push_back(place);
  }

  /// The last item with a known place that is not after this one. At least one must have been offered.
  std::uint64_t knownBefore(std::uint64_t item) const {
    return std::min<std::uint64_t>(item / stride_, places_.size() - 1) * stride_;
  }
  const Place& placeOf(std::uint64_t knownItem) const { return places_[knownItem / stride_]; }

 private:
  static constexpr std::size_t maxPlaces = 8192;

  void thinOut() {
    for (std::size_t i = 1; i < maxPlaces / 2; ++i) places_[i] = std::move(places_[2 * i]);
    places_.resize(maxPlaces / 2);
    stride_ *= 2;
  }

  std::vector<Place> places_;
  std::uint64_t stride_ = 1;
};

}  // namespace pixreco::csv
