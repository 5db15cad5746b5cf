#include "WriteQueue.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace pixreco::detail {
namespace {

constexpr std::size_t queueBytes = 32 << 20;
constexpr std::size_t queueBytesPerStream = 8 << 20;

/// What a block counts against the queue's size. The lower limit bounds the number of tiny blocks.
std::size_t queuedBytesOf(const EventBlock& block) {
  constexpr std::size_t leastBytes = 256 << 10;
  return std::max(block.allocatedBytes(), leastBytes);
}

}  // namespace

WriteQueue::WriteQueue(std::string title, std::vector<StoredTable> tables, Prepare prepare, Failure& failure,
                       std::uint32_t streams)
    : title_(std::move(title)),
      tables_(std::move(tables)),
      prepare_(std::move(prepare)),
      failure_(failure),
      maxBytes_(queueBytes + queueBytesPerStream * streams),
      maxStarted_(2 * std::size_t{streams} + 2) {}

std::unique_ptr<EventBlock> WriteQueue::emptyBlock() {
  const std::scoped_lock lock(mutex_);
  if (spareBlocks_.empty()) return std::make_unique<EventBlock>(tables_);
  std::unique_ptr<EventBlock> block = std::move(spareBlocks_.back());
  spareBlocks_.pop_back();
  block->keepFirst(0);
  return block;
}

EventBlock& WriteQueue::blockWithRoom(Blocks& batch) {
  if (batch.empty() || batch.back()->usedBytes() >= fullBlockBytes) batch.push_back(emptyBlock());
  return *batch.back();
}

void WriteQueue::push(std::uint64_t ticket, Blocks batch) {
  const std::scoped_lock lock(mutex_);
  try {
    for (const auto& block : batch) bytes_ += queuedBytesOf(*block);
    early_.emplace(ticket, std::move(batch));
    takeBatchesInTurn();
  } catch (const std::bad_alloc&) {
    failed_ = true;
    failure_.record(0, title_ + " failed: out of memory");
  }
  wakeSleepers();
}

void WriteQueue::takeBatchesInTurn() {
  while (!early_.empty() && early_.begin()->first == nextTicket_) {
    Blocks batch = std::move(early_.begin()->second);
    early_.erase(early_.begin());
    ++nextTicket_;
    for (auto& block : batch) entries_.push_back({std::move(block)});
  }
}

bool WriteQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    // Commits go first, since they cannot be shared among threads.
    if (canCommit()) {
      commitNext(lock);
    } else if (readyToEncode() > 0) {
      encodeNext(lock);
    } else {
      return hasRoom();
    }
  }
}

template <class Action>
void WriteQueue::unlessFailed(const EventBlock& block, Action action) {
  if (failed_ || block.events().empty()) return;
  try {
    action();
  } catch (...) {
    failed_ = true;
    const StoredEvent& first = block.events().front();
    failure_.record(first.position, fmt::format("{} failed on event {} of run {}: {}", title_, first.id.event,
                                                first.id.run, currentError()));
  }
}

void WriteQueue::encodeNext(std::unique_lock<std::mutex>& lock) {
  Entry& entry = entries_[started_];
  ++started_;

  // All earlier batches have come, so any failure before these events is known by now.
  EventBlock& block = *entry.block;
  const auto isGood = [&](const StoredEvent& event) { return failure_.isBeforeFailure(event.position); };
  block.keepFirst(std::ranges::partition_point(block.events(), isGood) - block.events().begin());
  unlessFailed(block, [&] { entry.task = prepare_(block); });

  lock.unlock();
  unlessFailed(block, [&] { entry.task->encode(); });
  lock.lock();
  entry.encoded = true;
}

void WriteQueue::commitNext(std::unique_lock<std::mutex>& lock) {
  Entry& entry = entries_.front();
  committing_ = true;

  lock.unlock();
  const auto start = std::chrono::steady_clock::now();
  unlessFailed(*entry.block, [&] { entry.task->commit(); });
  entry.task.reset();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  lock.lock();

  commitSeconds_ += taken.count();
  bytes_ -= queuedBytesOf(*entry.block);
  spareBlocks_.push_back(std::move(entry.block));
  entries_.pop_front();
  --started_;
  committing_ = false;
  wakeSleepers();
}

bool WriteQueue::sleep(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  if (hasRoom() || canCommit() || readyToEncode() > 0) return false;
  sleepers_.push_back(std::move(wake));
  return true;
}

/// If there is room, all can go on. If not, there may still be blocks for some to encode.
void WriteQueue::wakeSleepers() {
  const std::size_t wanted = hasRoom() ? sleepers_.size() : readyToEncode();
  for (std::size_t woken = 0; woken < wanted && !sleepers_.empty(); ++woken) {
    sleepers_.back()();
    sleepers_.pop_back();
  }
}

double WriteQueue::commitSeconds() const {
  const std::scoped_lock lock(mutex_);
  return commitSeconds_;
}

}  // namespace pixreco::detail
