#include <algorithm>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco {

void Arena::reset() {
  if (used_ > block_.size()) {
    block_ = {};
    overflow_.clear();
    // The margin leaves room for a busier batch, since freeing device memory stalls every stream.
    wanted_ = used_ + used_ / 16;
  }
  used_ = 0;
}

void Arena::release() {
  block_ = {};
  overflow_.clear();
  used_ = 0;
  wanted_ = 0;
}

void Arena::makeWantedBlock() {
  const std::size_t bytes = wanted_;
  wanted_ = 0;
  try {
    block_ = Buffer(memory_, bytes, budget_);
  } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the pieces that this batch needs may still fit
  }
}

void Arena::fillWithPoison(std::byte* data, std::size_t bytes) const {
  if (memory_ == Memory::Device) {
    gpu::fillAsync(data, poisonByte, bytes, *poisonOn_);
  } else {
    std::fill_n(data, bytes, std::byte{poisonByte});
  }
}

void* Arena::do_allocate(std::size_t asked, std::size_t /*alignment*/) {
  const std::size_t units = (std::max<std::size_t>(asked, 1) + Buffer::alignment - 1) / Buffer::alignment;
  const std::size_t bytes = units * Buffer::alignment;
  if (wanted_ > 0) makeWantedBlock();

  std::byte* data = nullptr;
  if (used_ + bytes <= block_.size()) {
    data = block_.data() + used_;
  } else {
    data = overflow_.emplace_back(memory_, bytes, budget_).data();
  }
  used_ += bytes;
  if (poisonOn_) fillWithPoison(data, bytes);
  return data;
}

}  // namespace pixreco
