#include <algorithm>

#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>

namespace pixreco {

void DeviceWorkspace::begin(std::uint32_t events, std::uint32_t* overflowFlag) {
  events_ = events;
  overflow_ = overflowFlag;
  counters_.clear();
  unusedZeros_ = {};
}

unsigned long long* DeviceWorkspace::nextCounter(std::uint32_t room, RowLimit limit) {
  constexpr std::size_t bytes = maxCounters * sizeof(unsigned long long);
  if (counters_.size() == maxCounters) throw std::logic_error("the job's modules make too many temporary tables");

  // The counters are made at their first use, so that a job without temporary tables pays nothing.
  if (countsOnHost_.size() == 0) countsOnHost_ = Buffer(Memory::Pinned, bytes);
  if (counters_.empty())
    countsOnDevice_ = reinterpret_cast<unsigned long long*>(zeros(bytes / sizeof(std::uint32_t)).data());
  counters_.push_back({room, limit, owner_});
  return countsOnDevice_ + counters_.size() - 1;
}

detail::DeviceRows DeviceWorkspace::nextRows(std::size_t rowBytes, std::uint64_t expectedRows, RowLimit limit) {
  const std::size_t request = counters_.size();
  const std::uint64_t grownRoom = request < grownRooms_.size() ? grownRooms_[request] : 0;
  const auto room = static_cast<std::uint32_t>(std::min<std::uint64_t>(std::max(expectedRows, grownRoom), limit.rows));
  return {.data = arena_->array<std::byte>(room * rowBytes),
          .count = nextCounter(room, limit),
          .room = room,
          .overflow = overflow_};
}

WorkspaceError DeviceWorkspace::error(const char* message) { return {nextCounter(0, {0, message}), overflow_}; }

std::span<std::uint32_t> DeviceWorkspace::filled(std::size_t count, unsigned char byte) {
  const std::span<std::uint32_t> values = array<std::uint32_t>(count);
  gpu::fillAsync(values.data(), byte, values.size_bytes(), stream_);
  return values;
}

std::span<std::uint32_t> DeviceWorkspace::zeros(std::size_t count) {
  // An even length keeps the next array aligned for 64-bit counters.
  const std::size_t padded = count + count % 2;
  if (padded > zeroBlockWords) return filled(count, 0);
  if (padded > unusedZeros_.size()) unusedZeros_ = filled(zeroBlockWords, 0);
  const std::span<std::uint32_t> values = unusedZeros_.first(count);
  unusedZeros_ = unusedZeros_.subspan(padded);
  return values;
}
std::span<std::uint32_t> DeviceWorkspace::noRows(std::size_t count) { return filled(count, 0xFF); }

void DeviceWorkspace::requestSizes() {
  if (counters_.empty()) return;
  gpu::copyAsync(countsOnHost_.data(), countsOnDevice_, fetchedCounts().size_bytes(), stream_);
}

std::span<const unsigned long long> DeviceWorkspace::fetchedCounts() const {
  return {reinterpret_cast<const unsigned long long*>(countsOnHost_.data()), counters_.size()};
}

bool DeviceWorkspace::grow() {
  if (failure()) return false;
  grownRooms_.resize(std::max(grownRooms_.size(), counters_.size()));
  bool grown = false;
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    const std::uint64_t needed = fetchedCounts()[i];
    const std::uint64_t room = counters_[i].room;
    // Room that one outsize event has taken is given up again, since arrays are sized and filled by it.
    constexpr std::uint64_t farTooLarge = 64;
    if (needed > 0 && grownRooms_[i] > farTooLarge * needed) grownRooms_[i] = 0;
    if (needed <= room) continue;
    // A loop may have stopped before it had counted everything, so the room grows by a half at least.
    grownRooms_[i] = std::max(needed + needed / 4, room + room / 2);
    grown = true;
  }
  return grown;
}

std::optional<DeviceWorkspace::Failure> DeviceWorkspace::failure() const {
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    const Counter& counter = counters_[i];
    if (fetchedCounts()[i] > counter.limit.rows) return Failure{counter.limit.message, counter.owner};
  }
  return std::nullopt;
}

void DeviceWorkspace::beginAlone(std::uint32_t events) {
  arena_->reset();
  begin(events, filled(1, 0).data());
}

/// Returns whether the overflow flag is up.
bool DeviceWorkspace::waitAlone() {
  requestSizes();
  std::uint32_t overflow = 0;
  gpu::copyAsync(&overflow, overflow_, sizeof(overflow), stream_);
  gpu::synchronize(stream_);
  return overflow != 0;
}

}  // namespace pixreco
