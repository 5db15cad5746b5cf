#include "StreamingReader.h"

#include <algorithm>
#include <cstring>

#include <pixreco/CUDAUtilities/Runtime.h>

#include "EventChain.h"
#include "ReadAhead.h"

namespace pixreco {
namespace {

/// A stretch of the file in memory. The events that begin before `end` are the block's, and the last of them
/// usually reaches past it.
struct Block {
  std::uint8_t* at(std::uint64_t position) const {
    return reinterpret_cast<std::uint8_t*>(buffer.data()) + (position - begin);
  }

  Buffer buffer;
  std::uint64_t begin = 0, end = 0, loadedUpTo = 0;  // These are positions in the file.
  std::vector<std::uint64_t> likelyLinks;
};

/// Keeps the blocks that are no longer used, since pinned memory is slow to allocate.
class BlockPool : public std::enable_shared_from_this<BlockPool> {
 public:
  explicit BlockPool(Memory memory) : memory_(memory) {}

  /// A block with nothing loaded, and with room for at least this many bytes.
  std::shared_ptr<Block> take(std::uint64_t begin, std::uint64_t end, std::size_t bytes) {
    std::unique_ptr<Block> block = takeSpare();
    if (block->buffer.size() < bytes) block->buffer = Buffer(memory_, bytes);
    block->begin = begin;
    block->end = end;
    block->loadedUpTo = begin;
    block->likelyLinks.clear();
    return {block.release(), [pool = shared_from_this()](Block* used) { pool->giveBack(used); }};
  }

 private:
  std::unique_ptr<Block> takeSpare() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) {
      ++blocksMade_;
      spare_.reserve(blocksMade_);  // So giveBack, which runs in a destructor, never needs memory.
      return std::make_unique<Block>();
    }
    std::unique_ptr<Block> block = std::move(spare_.back());
    spare_.pop_back();
    return block;
  }

  void giveBack(Block* block) {
    const std::scoped_lock lock(mutex_);
    spare_.emplace_back(block);
  }

  Memory memory_;
  std::mutex mutex_;
  std::size_t blocksMade_ = 0;
  std::vector<std::unique_ptr<Block>> spare_;
};

class StreamingReader : public RawReader {
 public:
  StreamingReader(const std::filesystem::path& path, Memory memory, std::size_t blockBytes, std::uint32_t threads)
      : file_(std::make_shared<const InputFile>(path)),
        blockBytes_(blockBytes),
        device_(memory == Memory::Pinned ? std::optional(gpu::currentDevice()) : std::nullopt),
        pool_(std::make_shared<BlockPool>(memory)),
        chain_(file_),
        blocks_((file_->size() + blockBytes - 1) / blockBytes, threads,
                [this](std::uint64_t index) { return loadBlock(index); }) {}

  std::shared_ptr<const RawEvents> next() override {
    chain_.checkIntact();
    if (!block_ || chain_.position() >= block_->end) {
      block_.reset();
      block_ = blocks_.next().value_or(nullptr);
      if (!block_) return nullptr;
      for (const std::uint64_t link : block_->likelyLinks) prefetch(block_->at(link));
    }
    std::shared_ptr<RawEvents> found = chain_.follow(*this, block_->end);
    found->bytesOrFile = block_;
    for (RawEvents::Event& event : found->events) event.bytes = block_->at(event.offset);
    return found;
  }

  // The chain reads the current block through these two.

  std::uint32_t wordAt(std::uint64_t position) {
    std::uint32_t word = 0;
    if (position + sizeof word > block_->loadedUpTo) loadPast(position + sizeof word);
    std::memcpy(&word, block_->at(position), sizeof word);
    return word;
  }

  void eventEndsAt(std::uint64_t position) {
    if (position > block_->loadedUpTo) loadPast(position);
  }

 private:
  /// This much beyond a block's end usually holds the rest of its last event.
  static constexpr std::size_t margin = 384 << 10;

  static void prefetch(const void* address) {
    constexpr int forReading = 0, intoSecondLevelCache = 2;
    __builtin_prefetch(address, forReading, intoSecondLevelCache);
  }

  std::uint64_t withMargin(std::uint64_t position) const { return std::min(position + margin, file_->size()); }

  void read(Block& block, std::uint64_t upTo) const {
    const std::span<std::uint8_t> room(block.at(block.loadedUpTo), upTo - block.loadedUpTo);
    file_->readInto(block.loadedUpTo, std::as_writable_bytes(room));
    block.loadedUpTo = upTo;
  }

  /// Runs on a thread that reads ahead.
  ///
  /// Following the chain would miss the cache at every link. So this guesses where the links are, in each piece
  /// while that is still in the cache, and next() fetches them all at once. A wrong guess costs only time.
  std::shared_ptr<Block> loadBlock(std::uint64_t index) const {
    constexpr std::size_t pieceBytes = 256 << 10;
    if (device_) gpu::selectDevice(*device_);
    const std::uint64_t begin = index * blockBytes_;
    const std::uint64_t end = std::min<std::uint64_t>(begin + blockBytes_, file_->size());
    std::shared_ptr<Block> block = pool_->take(begin, end, withMargin(end) - begin);
    try {
      std::uint64_t searchedUpTo = begin;
      while (block->loadedUpTo < end) {
        const std::uint64_t pieceEnd = block->loadedUpTo + pieceBytes;
        read(*block, pieceEnd < end ? pieceEnd : withMargin(end));
        searchedUpTo = guessLinks(*block, searchedUpTo);
      }
    } catch (const std::runtime_error&) {
      return block;  // The chain asks for what is missing, and so meets the error after the whole events.
    }
    return block;
  }

  /// Searches what is loaded from a position on. Returns the position at which to go on.
  static std::uint64_t guessLinks(Block& block, std::uint64_t position) {
    PossibleLink link{};
    const std::uint64_t loadedUpTo = block.loadedUpTo;
    while (position + sizeof link <= loadedUpTo) {
      std::memcpy(&link, block.at(position), sizeof link);
      if (link.isLikely()) {
        block.likelyLinks.push_back(position);
        position += link.bytesToNext();
      } else {
        position += sizeof(std::uint32_t);
      }
    }
    return position;
  }

  /// Loads more of the current block, for a long last event or after a failed read.
  void loadPast(std::uint64_t position) {
    const std::uint64_t target = position < block_->end ? position : withMargin(position);
    if (target - block_->begin > block_->buffer.size()) {
      // Events that were given out earlier point into the present block, so it is left as it is.
      const std::size_t loadedBytes = block_->loadedUpTo - block_->begin;
      const std::size_t bytes = std::max<std::size_t>(target - block_->begin, 2 * loadedBytes);
      const std::shared_ptr<Block> larger = pool_->take(block_->begin, block_->end, bytes);
      std::copy_n(block_->buffer.data(), loadedBytes, larger->buffer.data());
      larger->loadedUpTo = block_->loadedUpTo;
      block_ = larger;
    }
    read(*block_, target);
  }

  std::shared_ptr<const InputFile> file_;
  std::size_t blockBytes_;
  std::optional<int> device_;  // Pinning memory starts CUDA on a thread's GPU, so the threads take their maker's.
  std::shared_ptr<BlockPool> pool_;
  EventChain chain_;
  std::shared_ptr<Block> block_;
  ReadAhead<std::shared_ptr<Block>> blocks_;  // It is the last member, since its threads use the others.
};

}  // namespace

std::unique_ptr<RawReader> makeStreamingReader(const std::filesystem::path& path, Memory memory, std::size_t blockBytes,
                                               std::uint32_t threads) {
  return std::make_unique<StreamingReader>(path, memory, blockBytes, threads);
}

}  // namespace pixreco
