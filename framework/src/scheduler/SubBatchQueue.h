#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "config/Options.h"

namespace pixreco::detail {

/// Consecutive events of an input batch. It has all of them, unless the batch has been split.
struct SubBatch {
  std::uint32_t first;
  std::uint32_t count;
  bool alone = false;  ///< It is to have all of the GPU's memory.
};

/// What is left to do of a stream's input batch, in input order. A batch that fails is halved, until the event that is
/// to blame stands alone, or until the halves fit in memory.
class SubBatchQueue {
 public:
  void begin(std::uint32_t events) { stack_.assign(1, {0, events}); }

  bool empty() const { return stack_.empty(); }
  std::uint32_t nextEvent() const { return stack_.back().first; }

  SubBatch take() {
    // A shortage of memory may have passed, so larger sub-batches are tried again from time to time.
    constexpr std::uint32_t takenBeforeTryingMore = 256;
    ++takenSinceShortage_;
    if (takenSinceShortage_ % takenBeforeTryingMore == 0) mostEvents_ = std::min(2 * mostEvents_, maxBatch);

    SubBatch next = stack_.back();
    stack_.pop_back();
    if (next.count > mostEvents_) {
      stack_.push_back({next.first + mostEvents_, next.count - mostEvents_});
      next.count = mostEvents_;
    }
    return next;
  }

  /// Makes it the next to be taken.
  void putBack(SubBatch events) { stack_.push_back(events); }

  void putBackInHalves(SubBatch events) {
    const std::uint32_t half = events.count / 2;
    putBack({events.first + half, events.count - half});
    putBack({events.first, half});
  }

  /// This many events did not fit in memory. Later sub-batches, also of other input batches, get half as many.
  void noteShortage(std::uint32_t events) {
    mostEvents_ = std::max(events / 2, 1U);
    takenSinceShortage_ = 0;
  }

 private:
  std::vector<SubBatch> stack_;  // The next one is the last.
  std::uint32_t mostEvents_ = maxBatch;
  std::uint32_t takenSinceShortage_ = 0;
};

}  // namespace pixreco::detail
