#pragma once

#include <pixreco/framework/Source.h>

namespace pixreco::detail {

/// The events that a stream takes from the source at once.
struct InputBatch {
  std::uint64_t positionOf(std::uint32_t index) const { return position + index * stride; }

  std::vector<SourceEvent> records;
  const Conditions* conditions = nullptr;
  std::uint64_t position = 0, stride = 1;
  std::uint64_t ticket = 0;  ///< the claims made before
};

}  // namespace pixreco::detail
