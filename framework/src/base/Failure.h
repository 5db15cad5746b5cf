#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>

namespace pixreco::detail {

struct Node;

/// The job's first error. First means in input order, so that it does not depend on timing.
class Failure {
 public:
  /// `position` counts the events before the one that failed.
  void record(std::uint64_t position, std::string message, const Node* culprit = nullptr) {
    const std::scoped_lock lock(mutex_);
    position_ = std::min(position_.load(), position);
    if (message_ && position >= messageAt_) return;
    message_ = std::move(message);
    messageAt_ = position;
    culprit_ = culprit;
  }

  /// For a failure in another process, whose message comes later.
  void expect(std::uint64_t position) {
    const std::scoped_lock lock(mutex_);
    position_ = std::min(position_.load(), position);
  }

  /// For what is no event's fault.
  void recordEarlyEnd(std::string message) { record(UINT64_MAX, std::move(message)); }

  /// Whether the event at a position comes before any failure.
  bool isBeforeFailure(std::uint64_t position) const { return position < position_; }

  std::uint64_t position() const { return position_; }

  // For use once the streams have ended.
  const Node* culprit() const { return culprit_; }
  std::uint64_t messageAt() const { return messageAt_; }
  std::optional<std::string> message() const {
    const std::scoped_lock lock(mutex_);
    return message_;
  }

 private:
  mutable std::mutex mutex_;
  std::atomic<std::uint64_t> position_ = UINT64_MAX;
  std::optional<std::string> message_;
  std::uint64_t messageAt_ = UINT64_MAX;
  const Node* culprit_ = nullptr;
};

/// The message of the exception that is being handled.
inline std::string currentError() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

}  // namespace pixreco::detail
