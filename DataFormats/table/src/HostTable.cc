#include <fmt/format.h>

#include <algorithm>

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/DataFormats/table/detail/TableCopy.h>

namespace pixreco::detail {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::uint64_t maxRows = 4'000'000'000;

}  // namespace

std::uint32_t capacityFor(std::uint64_t rows) {
  if (rows > maxRows) throw OutOfMemory(fmt::format("a table cannot have more than {} rows", maxRows));
  constexpr std::uint64_t rowsInBlock = 64;
  std::uint64_t blocks = (rows + rowsInBlock - 1) / rowsInBlock;
  if (blocks % 2 == 0) ++blocks;
  return static_cast<std::uint32_t>(blocks * rowsInBlock);
}

HostStorage& HostStorage::operator=(HostStorage&& other) noexcept {
  std::swap(info_, other.info_);
  std::swap(memory_, other.memory_);
  std::swap(open_, other.open_);
  return *this;
}

void HostStorage::clear() noexcept {
  if (open_.data != nullptr) memory_->deallocate(open_.data, open_.capacity * info_->rowBytes(), cacheLine);
  open_ = {};
}

void HostStorage::grow(std::size_t rows) {
  const std::size_t needed = rows + spareRows;
  // Growing by half keeps the cost of appending row after row linear.
  const std::size_t withMargin = std::max(needed, std::min(needed * 3 / 2, maxRows));
  Extent larger = open_;
  larger.capacity = needed <= lastCapacity_ ? lastCapacity_ : capacityFor(withMargin);
  larger.data = static_cast<std::byte*>(memory_->allocate(larger.capacity * info_->rowBytes(), cacheLine));
  const std::uint32_t used = open_.first + open_.rows;
  copyRows(*info_, {larger.data, larger.capacity, 0, used}, {open_.data, open_.capacity, 0, used});
  clear();
  open_ = larger;
  lastCapacity_ = larger.capacity;
}

}  // namespace pixreco::detail
