#pragma once

#include <vector>

#include <pixreco/framework/Source.h>

namespace pixreco::detail {

/// The events that a stream takes from the source at once. They all have the same conditions.
struct InputBatch {
  std::uint64_t positionOf(std::uint32_t index) const { return position + index * stride; }

  std::vector<SourceEvent> events;
  const Conditions* conditions = nullptr;
  std::uint64_t position = 0;               ///< of the first event
  std::uint64_t stride = 1;                 ///< from one event's position to the next, which is the number of shards
  std::uint64_t ticket = 0;                 ///< the number of batches before this one
  std::uint64_t firstUnfinishedTicket = 0;  ///< All batches before it had ended when this one was taken.
  double sourceSeconds = 0;                 ///< how long the source took to find the events
  std::size_t hostBytes = 0;                ///< the size of their tables on the host, once they have been processed
  std::size_t mostEvents = 1;               ///< how many the stream may take next, if Setup::batchHostBytes limits that
};

}  // namespace pixreco::detail
