#include <fmt/core.h>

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

}  // namespace

Buffer::Buffer(Memory memory, std::size_t bytes) {
  if (bytes == 0) return;
  data_ = {static_cast<std::byte*>(allocate(memory, bytes)), Release{memory, bytes}};
  if (!data_) {
    throw OutOfMemory(
        fmt::format("out of {} memory: cannot get {} bytes more", memory == Memory::Device ? "device" : "host", bytes));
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
}

std::size_t Buffer::peakDeviceBytes() { return mostDeviceBytes; }

}  // namespace pixreco
