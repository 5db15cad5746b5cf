#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace pixreco {

/// Makes the items 0, 1, 2 and so on ahead of their one consumer, on several threads, and gives them out in order.
template <class Item>
class ReadAhead {
 public:
  /// At most two items for each thread wait for the consumer.
  ReadAhead(std::uint64_t items, std::uint32_t threads, std::function<Item(std::uint64_t index)> make)
      : items_(items), make_(std::move(make)), ring_(2 * std::size_t{threads}) {
    while (threads_.size() < std::min<std::uint64_t>(threads, items))
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }

  /// Waits for the next item. Gives nothing after the last one, and throws whatever making the item threw.
  std::optional<Item> next() {
    std::unique_lock lock(mutex_);
    if (taken_ == items_) return std::nullopt;
    std::optional<Result>& slot = ring_[taken_ % ring_.size()];
    arrived_.wait(lock, [&] { return slot.has_value(); });
    Result result = std::move(*slot);
    slot.reset();
    ++taken_;
    lock.unlock();
    roomInRing_.notify_one();

    if (result.error) std::rethrow_exception(result.error);
    return std::move(result.item);
  }

 private:
  struct Result {
    std::optional<Item> item;
    std::exception_ptr error;
  };

  void work(const std::stop_token& stop) {
    const auto mayBegin = [&] { return begun_ < items_ && begun_ < taken_ + ring_.size(); };
    std::unique_lock lock(mutex_);
    while (roomInRing_.wait(lock, stop, mayBegin)) {
      const std::uint64_t index = begun_;
      ++begun_;
      lock.unlock();
      Result result;
      try {
        result.item = make_(index);
      } catch (...) {
        result.error = std::current_exception();
      }
      lock.lock();
      ring_[index % ring_.size()] = std::move(result);
      if (index == taken_) arrived_.notify_one();
    }
  }

  std::uint64_t items_;
  std::function<Item(std::uint64_t)> make_;

  std::mutex mutex_;
  std::condition_variable_any roomInRing_;
  std::condition_variable arrived_;
  std::uint64_t begun_ = 0, taken_ = 0;
  std::vector<std::optional<Result>> ring_;
  std::vector<std::jthread> threads_;  // It is the last member, so the threads end before the others are destroyed.
};

}  // namespace pixreco
