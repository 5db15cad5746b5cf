#include <fmt/format.h>

#include <atomic>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "Allocation.h"

namespace pixreco {
namespace {

std::atomic<std::size_t> deviceBytes;
std::atomic<std::size_t> mostDeviceBytes;

void* allocate(Memory memory, std::size_t bytes) {
  if (memory == Memory::Host) return ::operator new(bytes, std::align_val_t{Buffer::alignment}, std::nothrow);
  return gpu::allocate(memory, bytes);
}

/// Takes bytes from the budget if it has them. A failed exchange reloads `used`, which another thread has changed.
bool reserve(MemoryBudget& budget, std::size_t bytes) {
  std::size_t used = budget.used;
  while (bytes <= budget.limit - used) {
    if (budget.used.compare_exchange_weak(used, used + bytes)) return true;
  }
  return false;
}

void countDeviceBytes(std::size_t added) {
  const std::size_t now = deviceBytes.fetch_add(added) + added;
  std::size_t most = mostDeviceBytes;
  while (now > most) {
    if (mostDeviceBytes.compare_exchange_weak(most, now)) return;
  }
}

std::string describeShortage(Memory memory, std::size_t bytes) {
  return fmt::format("out of {} memory: cannot get {} bytes more", memory == Memory::Device ? "device" : "host", bytes);
}

}  // namespace

Buffer::Buffer(Memory memory, std::size_t bytes, MemoryBudget* budget) {
  if (bytes == 0) return;
  if (budget != nullptr && !reserve(*budget, bytes)) {
    throw OutOfMemory(fmt::format("{} within the budget of {}", describeShortage(memory, bytes), budget->limit));
  }
  data_ = {static_cast<std::byte*>(allocate(memory, bytes)), Release{memory, bytes, budget}};
  if (!data_) {
    if (budget != nullptr) budget->used -= bytes;
    throw OutOfMemory(describeShortage(memory, bytes));
  }
  if (memory == Memory::Device) countDeviceBytes(bytes);
}

void Buffer::Release::operator()(std::byte* data) const noexcept {
  if (memory == Memory::Device) deviceBytes -= bytes;
  if (memory == Memory::Host) {
    ::operator delete(data, std::align_val_t{alignment});
  } else {
    gpu::release(memory, data);
  }
  if (budget != nullptr) budget->used -= bytes;
}

std::size_t Buffer::peakDeviceBytes() { return mostDeviceBytes; }

}  // namespace pixreco
