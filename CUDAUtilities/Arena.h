#pragma once

#include <memory_resource>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco {

/// Hands out memory by moving a pointer, and takes it all back at once. Once it has grown to fit the work, it asks
/// the system for nothing more.
class Arena final : public std::pmr::memory_resource {
 public:
  static constexpr unsigned char poisonByte = 0xCD;

  explicit Arena(Memory memory, MemoryBudget* budget = nullptr) : memory_(memory), budget_(budget) {}

  /// From now on, all memory is filled with poisonByte as it is handed out. Device memory is filled on this stream.
  void poison(cudaStream_t stream = nullptr) { poisonOn_ = stream; }

  template <class T>
  T* array(std::size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
  }

  /// Ends every allocation. No work that uses them may still be queued.
  void reset();

  /// Ends every allocation, and gives all memory back to the system.
  void release();

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void*, std::size_t, std::size_t) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  struct Block {
    Buffer buffer;
    std::size_t used = 0;
  };

  bool sharesBlocks() const;
  void makeWantedBlock();
  Block& blockWithRoomFor(std::size_t bytes);
  void fillWithPoison(std::byte* data, std::size_t bytes) const;

  Memory memory_;
  MemoryBudget* budget_;
  std::optional<cudaStream_t> poisonOn_;
  std::vector<Block> blocks_;
  std::size_t used_ = 0;    // in all blocks together
  std::size_t wanted_ = 0;  // the size at which to make the next block
};

}  // namespace pixreco
