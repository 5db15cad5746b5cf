#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include <pixreco/framework/OutputFormat.h>

#include "Failure.h"

namespace pixreco::detail {

/// Takes the streams' events to one output. It has no thread of its own: the streams do its work between their batches.
///
///     blockWithRoom()   push()               work()
///     streams copy      sorts the batches    prepares a task    encodes it     commits it
///     in parallel       by their tickets     in order           in parallel    in order
class WriteQueue {
 public:
  /// The events of one batch.
  using Blocks = std::vector<std::unique_ptr<EventBlock>>;
  /// Leads to TableWriter::prepareWrite.
  using Prepare = std::function<std::unique_ptr<WriteTask>(const EventBlock&)>;

  /// A batch is cut into blocks of about this size, so that several threads can encode a large one.
  static constexpr std::size_t fullBlockBytes = 1 << 20;

  /// `title` names the output in an error message.
  WriteQueue(std::string title, std::vector<StoredTable> tables, Prepare prepare, Failure& failure,
             std::uint32_t streams);

  /// The block at the end of a batch, into which its next events are copied. A new one is begun if the last is full.
  EventBlock& blockWithRoom(Blocks& batch);

  /// Every ticket from 0 on must come once, even without events, and be followed by a call of work(). Events from the
  /// job's first failure on are dropped.
  void push(std::uint64_t ticket, Blocks batch);

  /// Encodes and commits all that is ready. Returns whether the queue has room for another batch.
  bool work();

  /// For a stream that found no room. Returns false if there is room or work by now. Otherwise the stream must wait
  /// until `wake` is called, and then call work() again.
  bool sleep(std::function<void()> wake);

  /// Whether a write has failed. The output may then end in the middle of an event, and must be dropped.
  bool failed() const { return failed_; }

  /// The time spent in commits, which only one thread can do at a time.
  double commitSeconds() const;

 private:
  struct Entry {
    std::unique_ptr<EventBlock> block;
    std::unique_ptr<WriteTask> task = {};  // null if there is nothing to write
    bool encoded = false;
  };

  std::unique_ptr<EventBlock> emptyBlock();
  void takeBatchesInTurn();
  void encodeNext(std::unique_lock<std::mutex>& lock);
  void commitNext(std::unique_lock<std::mutex>& lock);
  void wakeSleepers();
  template <class Action>
  void unlessFailed(const EventBlock& block, Action action);

  // These need the mutex.
  bool hasRoom() const { return bytes_ <= maxBytes_ || failed_; }
  bool canCommit() const { return !committing_ && !entries_.empty() && entries_.front().encoded; }
  std::size_t readyToEncode() const { return std::min(entries_.size(), maxStarted_) - started_; }

  std::string title_;
  std::vector<StoredTable> tables_;
  Prepare prepare_;
  Failure& failure_;
  std::size_t maxBytes_;
  std::size_t maxStarted_;  // Encoded events take memory too, so encoding may not run far ahead of the commits.
  std::atomic<bool> failed_ = false;

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Blocks> early_;  // the batches that wait for an earlier ticket
  std::uint64_t nextTicket_ = 0;
  std::deque<Entry> entries_;  // in input order
  std::size_t started_ = 0;    // how many of the first entries are encoded, or being encoded
  bool committing_ = false;
  std::size_t bytes_ = 0;  // in early_ and entries_
  Blocks spareBlocks_;
  std::vector<std::function<void()>> sleepers_;
  double commitSeconds_ = 0;
};

}  // namespace pixreco::detail
