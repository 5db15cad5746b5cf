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
  const std::span<const Extent> events = data_->host_[input.product].rows;
  const std::span<std::uint32_t> offsets = newOffsets();
  Extent all;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Extent& event = events[index];
    if (all.rows == 0) {
      all = event;
    } else if (event.rows > 0) {
      const bool isSameBuffer = event.data == all.data && event.capacity == all.capacity;
      if (!isSameBuffer || event.first != all.first + all.rows) return std::nullopt;
      all.rows += event.rows;
    }
    offsets[index + 1] = all.rows;
  }
  return Joined{all, offsets};
}

void SmallEvents::divide(const Port& output, EventOffsets offsets) {
  HostProducts::Slot& slot = data_->host_[output.product];
  const Extent all = slot.storage->open();
  const bool coverTable = offsets.size() == slot.rows.size() + 1 && offsets.front() == 0 && offsets.back() == all.rows;
  if (!coverTable || !std::ranges::is_sorted(offsets)) throw std::logic_error("the offsets do not fit the table");
  for (std::size_t event = 0; event < slot.rows.size(); ++event)
    slot.rows[event] = all.slice(offsets[event], offsets[event + 1] - offsets[event]);
}

}  // namespace pixreco::detail
