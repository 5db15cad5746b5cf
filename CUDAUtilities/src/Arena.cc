#include <algorithm>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco {

/// Pinning memory and freeing it holds up all streams. That would be most of the time of a short job, so pieces of
/// pinned memory share blocks from the start. Other pieces get blocks of their own, in which a sanitizer can see their
/// ends.
bool Arena::sharesBlocks() const { return memory_ == Memory::Pinned && budget_ == nullptr && !poisonOn_; }

void Arena::reset() {
  std::size_t held = 0;
  for (Block& block : blocks_) {
    held += block.buffer.size();
    block.used = 0;
  }
  // Several blocks are replaced by one, which wastes less room between the pieces.
  constexpr std::size_t mostInSeveralBlocks = 64 << 20;
  const bool staysAsItIs = blocks_.size() <= 1 || (sharesBlocks() && held <= mostInSeveralBlocks);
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
  for (Block& block : blocks_) {
    if (block.used + bytes <= block.buffer.size()) return block;
    if (!sharesBlocks()) break;  // The later blocks hold one piece each, and may be many.
  }
  // Shared blocks double in size. They begin small, since a job can have very many arenas.
  constexpr std::size_t mostShared = 16 << 20;
  const std::size_t leastBytes = sharesBlocks() ? std::min(used_, mostShared) : 0;
  blocks_.push_back({Buffer(memory_, std::max(bytes, leastBytes), budget_)});
  return blocks_.back();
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
