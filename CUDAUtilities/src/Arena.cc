#include <algorithm>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco {

/// Each allocation from CUDA, and each release, holds up all streams. That would be most of the time of a short job, so
/// some room is wasted to have fewer. It is not if memory is short, or if a test looks for accesses beyond an array.
bool Arena::avoidsAllocating() const {
  constexpr std::size_t plenty = 1 << 30;
  const bool isShort = budget_ != nullptr && budget_->used + plenty > budget_->limit;
  return memory_ != Memory::Host && !isShort && !poisonOn_;
}

void Arena::reset() {
  std::size_t held = 0;
  for (Block& block : blocks_) {
    held += block.buffer.size();
    block.used = 0;
  }
  // Several blocks are replaced by one, which wastes less room between the pieces.
  constexpr std::size_t mostInSeveralBlocks = 64 << 20;
  const bool staysAsItIs = blocks_.size() <= 1 || (avoidsAllocating() && held <= mostInSeveralBlocks);
  if (!staysAsItIs) {
    blocks_.clear();
    wanted_ = used_ + used_ / 16;  // The margin leaves room for a busier batch.
  }
  used_ = 0;
}

void Arena::release() {
  blocks_.clear();
  used_ = 0;
  wanted_ = 0;
}

void Arena::makeWantedBlock() {
  const std::size_t bytes = wanted_;
  wanted_ = 0;
  try {
    blocks_.push_back({Buffer(memory_, bytes, budget_)});
  } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the pieces that this batch needs may still fit
  }
}

Arena::Block& Arena::blockWithRoomFor(std::size_t bytes) {
  const bool sharesBlocks = avoidsAllocating();
  for (Block& block : blocks_) {
    if (block.used + bytes <= block.buffer.size()) return block;
    if (!sharesBlocks) break;  // The later blocks hold one piece each, and may be many.
  }
  blocks_.push_back({Buffer(memory_, sharesBlocks ? std::max(bytes, sharedBlockBytes()) : bytes, budget_)});
  return blocks_.back();
}

/// A job can have very many pinned arenas, so those begin small.
std::size_t Arena::sharedBlockBytes() const {
  const std::size_t least = memory_ == Memory::Device ? 4 << 20 : 0;
  constexpr std::size_t most = 16 << 20;
  return std::clamp(used_, least, most);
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

  Block& block = blockWithRoomFor(bytes);
  std::byte* data = block.buffer.data() + block.used;
  block.used += bytes;
  used_ += bytes;
  if (poisonOn_) fillWithPoison(data, bytes);
  return data;
}

}  // namespace pixreco
