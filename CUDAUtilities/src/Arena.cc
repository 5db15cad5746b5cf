#include <algorithm>
#include <utility>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco {

void Arena::reset() {
  if (used_ > block_.size()) {
    block_ = {};
    overflow_.clear();
    wanted_ = used_ + used_ / 16;  // room for a busier batch, since freeing device memory stalls every stream
  }
  used_ = 0;
}

void Arena::release() {
  block_ = {};
  overflow_.clear();
  used_ = wanted_ = 0;
}

void* Arena::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  bytes = (std::max<std::size_t>(bytes, 1) + Buffer::alignment - 1) / Buffer::alignment * Buffer::alignment;
  try {
    if (wanted_ > 0) block_ = Buffer(memory_, std::exchange(wanted_, 0), budget_);
  } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the pieces that this batch needs may still fit
  }
  std::byte* data =
      used_ + bytes <= block_.size() ? block_.data() + used_ : overflow_.emplace_back(memory_, bytes, budget_).data();
  used_ += bytes;
  if (poisonOn_ && memory_ == Memory::Device) gpu::fillAsync(data, poisonByte, bytes, *poisonOn_);
  if (poisonOn_ && memory_ != Memory::Device) std::fill_n(data, bytes, std::byte{poisonByte});
  return data;
}

}  // namespace pixreco
