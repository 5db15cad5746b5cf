#include <algorithm>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco {

void Arena::reset() {
  if (used_ > block_.size()) {
    block_ = {};
    overflow_.clear();
    unusedOverflow_ = {};
    // The margin leaves room for a busier batch, since freeing device memory stalls every stream.
    wanted_ = used_ + used_ / 16;
  }
  used_ = 0;
}

void Arena::release() {
  block_ = {};
  overflow_.clear();
  unusedOverflow_ = {};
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

/// Each allocation from CUDA holds up all streams, so small pieces share one. A piece gets its own if memory is short,
/// or if a test is looking for accesses beyond its end.
std::size_t Arena::overflowBytesFor(std::size_t piece) const {
  constexpr std::size_t leastShared = 4 << 20;
  constexpr std::size_t mostShared = 16 << 20;
  constexpr std::size_t plenty = 1 << 30;
  const bool isShort = budget_ != nullptr && budget_->used + plenty > budget_->limit;
  if (memory_ == Memory::Host || isShort || poisonOn_) return piece;
  return std::max(piece, std::clamp(used_, leastShared, mostShared));
}

std::byte* Arena::takeFromOverflow(std::size_t bytes) {
  if (bytes > unusedOverflow_.size()) {
    const Buffer& added = overflow_.emplace_back(memory_, overflowBytesFor(bytes), budget_);
    if (added.size() == bytes) return added.data();
    unusedOverflow_ = {added.data(), added.size()};
  }
  std::byte* data = unusedOverflow_.data();
  unusedOverflow_ = unusedOverflow_.subspan(bytes);
  return data;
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
    data = takeFromOverflow(bytes);
  }
  used_ += bytes;
  if (poisonOn_) fillWithPoison(data, bytes);
  return data;
}

}  // namespace pixreco
