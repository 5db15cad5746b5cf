#include <fmt/format.h>

#include <atomic>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "Allocation.h"

namespace pixreco {
namespace {

std::atomic<std::size_t> deviceBytes, mostDeviceBytes;

void* allocate(Memory memory, std::size_t bytes) {
  if (memory == Memory::Host) return ::operator new(bytes, std::align_val_t{Buffer::alignment}, std::nothrow);
  return gpu::allocate(memory, bytes);
}

bool reserve(MemoryBudget& budget, std::size_t bytes) {
  for (std::size_t used = budget.used; bytes <= budget.limit - used;) {
    if (budget.used.compare_exchange_weak(used, used + bytes)) return true;
  }
  return false;
}

}  // namespace

Buffer::Buffer(Memory memory, std::size_t bytes, MemoryBudget* budget) {
  if (bytes == 0) return;
  const auto fail = [&](const std::string& limit) {
    throw OutOfMemory(fmt::format("out of {} memory: cannot get {} bytes more{}",
                                  memory == Memory::Device ? "device" : "host", bytes, limit));
  };
  if (budget != nullptr && !reserve(*budget, bytes)) fail(fmt::format(" within the budget of {}", budget->limit));
  data_ = {static_cast<std::byte*>(allocate(memory, bytes)), Release{memory, bytes, budget}};
  if (!data_) {
    if (budget != nullptr) budget->used -= bytes;
    fail("");
  }
  if (memory != Memory::Device) return;
  const std::size_t now = deviceBytes += bytes;
  for (std::size_t most = mostDeviceBytes; now > most && !mostDeviceBytes.compare_exchange_weak(most, now);) {
  }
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
