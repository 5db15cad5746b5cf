#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <new>
#include <string>

namespace pixreco {

enum class Memory { Host, Pinned, Device };

/// A std::bad_alloc that says what was asked for.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(const std::string& message) : message_(std::make_shared<std::string>(message)) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;  // copying an exception must not throw
};

/// A limit on what some buffers may hold together. It must outlive them.
struct MemoryBudget {
  std::size_t limit;
  std::atomic<std::size_t> used = 0;
};

/// Owns uninitialised memory, straight from the system.
class Buffer {
 public:
  static constexpr std::size_t alignment = 256;

  Buffer() = default;
  Buffer(Memory memory, std::size_t bytes, MemoryBudget* budget = nullptr);

  std::byte* data() const { return data_.get(); }
  std::size_t size() const { return data_ ? data_.get_deleter().bytes : 0; }

  /// The most device memory that this process's buffers have held at once.
  static std::size_t peakDeviceBytes();

 private:
  struct Release {
    Memory memory;
    std::size_t bytes;
    MemoryBudget* budget;
    void operator()(std::byte* data) const noexcept;
  };
  std::unique_ptr<std::byte, Release> data_{nullptr, Release{}};
};

}  // namespace pixreco
