#include "RawReader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco {

struct RawReader::Pool {
  static std::shared_ptr<Block> take(const std::shared_ptr<Pool>& pool) {
    const std::scoped_lock lock(pool->mutex);
    if (pool->spare.empty()) pool->spare.push_back(std::make_unique<Block>());
    Block* block = pool->spare.back().release();
    pool->spare.pop_back();
    block->events.clear();
    block->fragments.clear();
    block->likelyLinks.clear();
    return {block, [pool](Block* used) {
              const std::scoped_lock returning(pool->mutex);
              pool->spare.emplace_back(used);
            }};
  }

  std::mutex mutex;
  std::vector<std::unique_ptr<Block>> spare;
};

/// Fills one block. An event is a u32 count of FEDs, then for each a u32 id, a u32 size, and the fragment.
class RawReader::Scanner {
 public:
  Scanner(RawReader& reader, Block& block, std::uint64_t index)
      : reader_(reader),
        block_(block),
        begin_(index * reader.blockBytes_),
        end_(std::min<std::uint64_t>(begin_ + reader.blockBytes_, reader.fileBytes())),
        loaded_(block.loadedUpTo) {}

  /// Following an event's chain of FEDs would miss the cache at every link. So this guesses where the links are, in
  /// each piece while that is still in the cache, for scan() to fetch them all at once. A wrong guess costs only time.
  void load() {
    constexpr std::size_t piece = 256 << 10;
    loaded_ = begin_;
    reserve(std::min(end_ + margin, reader_.fileBytes()));
    for (std::uint64_t position = begin_; loaded_ < end_;) {
      loadUpTo(std::min(loaded_ + piece, end_));
      for (std::uint32_t words[4]; position + sizeof words <= loaded_; position += 4) {
        std::memcpy(words, at(position), sizeof words);  // perhaps an id, a size, and a fragment's header
        if (words[3] >> 28 != 0x5 || (words[2] >> 8 & 0xFFF) != words[0]) continue;
        block_.likelyLinks.push_back(at(position));
        position += std::uint64_t{words[1]} + 4;
      }
    }
  }

  /// On an error, the block keeps the events before it.
  void scan() {
    for (const std::uint8_t* link : block_.likelyLinks) __builtin_prefetch(link, 0, 2);
    try {
      while (reader_.nextEventAt_ < end_) scanEvent();
    } catch (...) {
      publishEvents();
      throw;
    }
    publishEvents();
  }

 private:
  static constexpr std::size_t margin = 384 << 10;  // usually holds the rest of the block's last event

  void reserve(std::uint64_t end) {
    if (end - begin_ <= block_.buffer.size()) return;
    Buffer larger(reader_.memory_, std::max(end - begin_, 2 * (loaded_ - begin_)));
    std::copy_n(block_.buffer.data(), loaded_ - begin_, larger.data());
    block_.buffer = std::move(larger);
  }

  void loadUpTo(std::uint64_t position) {
    if (position <= loaded_) return;
    const std::uint64_t target = position < end_ ? position : std::min(position + margin, reader_.fileBytes());
    reserve(target);
    reader_.file_.readInto(loaded_, std::as_writable_bytes(std::span(at(loaded_), target - loaded_)));
    loaded_ = target;
  }

  std::uint8_t* at(std::uint64_t position) const {
    return reinterpret_cast<std::uint8_t*>(block_.buffer.data()) + (position - begin_);
  }

  [[noreturn]] void fail(std::uint64_t position, const std::string& cause) const {
    reader_.file_.fail(fmt::format("event {}, byte {}: {}", reader_.eventsFound_ + 1, position, cause));
  }

  std::uint32_t readWord(std::uint64_t& position, const char* what) {
    std::uint32_t word = 0;
    if (position + sizeof word > reader_.fileBytes())
      fail(position, fmt::format("the file is cut short where {} should be", what));
    loadUpTo(position + sizeof word);
    std::memcpy(&word, at(position), sizeof word);
    position += sizeof word;
    return word;
  }

  void scanEvent() {
    const std::uint64_t start = reader_.nextEventAt_;
    std::uint64_t position = start;
    const std::uint32_t feds = readWord(position, "the number of FEDs");
    if (feds > maxFeds) fail(start, fmt::format("the event claims {} FEDs; the limit is {}", feds, maxFeds));

    const std::size_t first = block_.fragments.size();
    for (std::uint32_t i = 0, highestFed = 0; i < feds; ++i) {
      const std::uint64_t header = position;
      const std::uint32_t fed = readWord(position, "a FED id"), size = readWord(position, "a FED's size");
      if (position + size > reader_.fileBytes()) {
        fail(header, fmt::format("FED {} claims {} bytes, but the file ends after {} more", fed, size,
                                 reader_.fileBytes() - position));
      }
      if (position + size - start > maxRawEventBytes) {
        fail(header, fmt::format("FED {} claims {} bytes; the limit for an event is {}", fed, size, maxRawEventBytes));
      }
      if (fed <= highestFed &&
          std::ranges::count(std::span(block_.fragments).subspan(first), fed, &FedFragments::Row::fed) > 0) {
        fail(header, fmt::format("FED {} occurs twice in the event", fed));
      }
      highestFed = std::max(highestFed, fed);
      block_.fragments.push_back({fed, static_cast<std::uint32_t>(position - start), size});
      position += size;
    }
    loadUpTo(position);
    found_.push_back({start, position - start, first, feds});
    reader_.nextEventAt_ = position;
    ++reader_.eventsFound_;
  }

  /// Only now have the buffers stopped moving.
  void publishEvents() {
    for (const Found& event : found_) {
      block_.events.push_back(
          {{at(event.start), event.bytes}, std::span(block_.fragments).subspan(event.firstFragment, event.feds)});
    }
  }

  struct Found {
    std::uint64_t start, bytes, firstFragment, feds;
  };

  RawReader& reader_;
  Block& block_;
  std::uint64_t begin_, end_;
  std::uint64_t& loaded_;
  std::vector<Found> found_;
};

RawReader::RawReader(std::filesystem::path path, Memory memory, std::size_t blockBytes, std::uint32_t threads)
    : file_(std::move(path)),
      blocks_((file_.size() + blockBytes - 1) / blockBytes),
      memory_(memory),
      device_(memory == Memory::Pinned ? gpu::currentDevice() : 0),
      blockBytes_(blockBytes),
      pool_(std::make_shared<Pool>()),
      loaded_(2 * std::size_t{threads}) {
  while (threads_.size() < std::min<std::uint64_t>(threads, blocks_))
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

void RawReader::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (roomAhead_.wait(lock, stop, [&] { return begun_ < blocks_ && begun_ < consumed_ + loaded_.size(); })) {
    const std::uint64_t index = begun_++;
    lock.unlock();
    std::shared_ptr<Block> block = Pool::take(pool_);
    try {
      if (memory_ == Memory::Pinned) gpu::selectDevice(device_);
      Scanner(*this, *block, index).load();
    } catch (const std::exception&) {
      block->likelyLinks.clear();  // the scan reads what is missing, and so meets the error in its turn
    }
    lock.lock();
    loaded_[index % loaded_.size()] = std::move(block);
    if (index == consumed_) arrived_.notify_one();
  }
}

std::shared_ptr<const RawReader::Block> RawReader::next() {
  if (error_) std::rethrow_exception(error_);
  std::unique_lock lock(mutex_);
  if (consumed_ == blocks_) return nullptr;
  std::shared_ptr<Block>& slot = loaded_[consumed_ % loaded_.size()];
  arrived_.wait(lock, [&] { return slot != nullptr; });
  std::shared_ptr<Block> block = std::move(slot);
  const std::uint64_t index = consumed_++;
  lock.unlock();
  roomAhead_.notify_one();
  try {
    Scanner(*this, *block, index).scan();
  } catch (const std::exception&) {
    error_ = std::current_exception();
  }
  return block;
}

}  // namespace pixreco
