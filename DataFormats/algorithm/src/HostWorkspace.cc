#include <stdexcept>

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/DataFormats/algorithm/HostWorkspace.h>

namespace pixreco {
namespace {

void poison(const Buffer& buffer) { std::fill_n(buffer.data(), buffer.size(), std::byte{Arena::poisonByte}); }

}  // namespace

void detail::HostRows::grow(std::uint64_t wanted) {
  if (wanted > limit.rows) throw std::runtime_error(limit.message);
  const std::uint64_t largerRoom = std::min<std::uint64_t>(wanted + wanted / 2, limit.rows);
  Buffer larger(Memory::Host, largerRoom * rowBytes);
  if (poisoned) poison(larger);
  std::copy_n(data, count * rowBytes, larger.data());
  buffer = std::move(larger);
  data = buffer.data();
  room = largerRoom;
}

detail::HostRows& HostWorkspace::nextRows(std::size_t rowBytes, RowLimit limit) {
  if (used_ == tables_.size()) tables_.emplace_back();
  detail::HostRows& rows = tables_[used_];
  ++used_;

  rows.count = 0;
  rows.room = std::min<std::uint64_t>(rows.buffer.size() / rowBytes, limit.rows);
  rows.rowBytes = rowBytes;
  rows.limit = limit;
  rows.poisoned = poisoned_;
  if (poisoned_) poison(rows.buffer);
  return rows;
}

std::span<std::uint32_t> HostWorkspace::zeros(std::size_t count) {
  const std::span<std::uint32_t> values = array<std::uint32_t>(count);
  std::ranges::fill(values, 0);
  return values;
}

std::span<std::uint32_t> HostWorkspace::noRows(std::size_t count) {
  const std::span<std::uint32_t> values = array<std::uint32_t>(count);
  std::ranges::fill(values, noRow);
  return values;
}

}  // namespace pixreco
