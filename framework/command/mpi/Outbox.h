#pragma once

#include <condition_variable>
#include <mutex>

#include "PackedEvent.h"

namespace pixreco::command {

/// A rank's events on their way from its streams to the first rank. A full one holds the streams up.
class Outbox {
 public:
  void add(PackedEvent event) {
    std::unique_lock lock(mutex_);
    emptied_.wait(lock, [&] { return bytes_ < mostBytes; });
    bytes_ += sizeof event;
    for (const std::string& table : event.tables) bytes_ += table.size();
    events_.push_back(std::move(event));
  }

  std::vector<PackedEvent> takeAll() {
    const std::scoped_lock lock(mutex_);
    bytes_ = 0;
    emptied_.notify_all();
    return std::exchange(events_, {});
  }

 private:
  static constexpr std::size_t mostBytes = 16 << 20;

  std::mutex mutex_;
  std::condition_variable emptied_;
  std::vector<PackedEvent> events_;
  std::size_t bytes_ = 0;
};

}  // namespace pixreco::command
