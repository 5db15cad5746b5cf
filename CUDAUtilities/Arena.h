#pragma once

#include <memory_resource>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco {

/// Hands out memory by moving a pointer, and takes it all back at once. Once it has grown to fit the work, it asks
/// the system for nothing more.
class Arena final : public std::pmr::memory_resource {
 public:
  explicit Arena(Memory memory) : memory_(memory) {}

  template <class T>
  T* array(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

  /// Ends every allocation. No work that uses them may still be queued.
  void reset();

  /// The same, and gives all memory back to the system.
  void release() { *this = Arena(memory_); }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void*, std::size_t, std::size_t) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Memory memory_;
  Buffer block_;
  std::vector<Buffer> overflow_;  // what did not fit in the block since the last reset
  std::size_t used_ = 0;          // in the block and the overflow together
  std::size_t wanted_ = 0;        // the size at which to make the next block
};

}  // namespace pixreco
