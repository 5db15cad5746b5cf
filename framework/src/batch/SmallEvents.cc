#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <pixreco/framework/detail/SmallEvents.h>

#include "BatchData.h"

namespace pixreco::detail {

std::uint32_t SmallEvents::size() const { return data_->events(); }

HostStorage& SmallEvents::storage(const Port& output) { return *data_->host_[output.product].storage; }

std::span<std::uint32_t> SmallEvents::newOffsets() const {
  const std::span<std::uint32_t> offsets(data_->host_.arena().array<std::uint32_t>(size() + 1), size() + 1);
  std::iota(offsets.begin(), offsets.end(), 0U);
  return offsets;
}

std::optional<SmallEvents::Joined> SmallEvents::join(const Port& input) const {
  if (input.product == unconnected) return std::nullopt;
  const HostProducts::Slot& slot = data_->host_[input.product];
  if (!slot.borrowed.empty()) return std::nullopt;
  return Joined{slot.storedRows(), slot.offsets};
}

void SmallEvents::divide(const Port& output, EventOffsets offsets) {
  HostProducts::Slot& slot = data_->host_[output.product];
  const std::uint32_t rows = slot.storage->open().rows;
  const bool coverTable = offsets.size() == slot.offsets.size() && offsets.front() == 0 && offsets.back() == rows;
  if (!coverTable || !std::ranges::is_sorted(offsets)) throw std::logic_error("the offsets do not fit the table");
  std::ranges::copy(offsets, slot.offsets.begin());
}

}  // namespace pixreco::detail
