#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace pixreco::truth {

struct Majority {
  std::uint32_t choice = 0;
  std::uint32_t votes = 0;
};

/// The value that occurs most often, and of several such the lowest. It sorts the votes.
inline Majority majorityOf(std::span<std::uint32_t> votes) {
  std::ranges::sort(votes);
  Majority best;
  while (!votes.empty()) {
    const auto count = static_cast<std::uint32_t>(std::ranges::equal_range(votes, votes.front()).size());
    if (count > best.votes) best = {votes.front(), count};
    votes = votes.subspan(count);
  }
  return best;
}

}  // namespace pixreco::truth
