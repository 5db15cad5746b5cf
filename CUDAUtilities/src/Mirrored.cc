#include <array>
#include <atomic>
#include <mutex>

#include <pixreco/CUDAUtilities/Mirrored.h>
#include <pixreco/CUDAUtilities/Stream.h>

namespace pixreco::detail {

class DeviceCopies {
 public:
  const void* get(std::span<const std::byte> bytes) {
    Copy& copy = copies_.at(gpu::currentDevice());
    if (!copy.ready) upload(copy, bytes);
    return copy.buffer.data();
  }

 private:
  struct Copy {
    std::atomic<bool> ready;
    Buffer buffer;
  };

  void upload(Copy& copy, std::span<const std::byte> bytes) {
    const std::scoped_lock lock(uploading_);
    if (copy.ready) return;
    copy.buffer = Buffer(Memory::Device, bytes.size());
    const gpu::Stream stream;
    gpu::copyAsync(copy.buffer.data(), bytes.data(), bytes.size(), stream);
    gpu::synchronize(stream);  // Any stream may read the copy from here on.
    copy.ready = true;
  }

  static constexpr int maxDevices = 32;
  std::array<Copy, maxDevices> copies_;
  std::mutex uploading_;
};

std::shared_ptr<DeviceCopies> makeDeviceCopies() { return std::make_shared<DeviceCopies>(); }

const void* deviceCopy(DeviceCopies& copies, std::span<const std::byte> bytes) { return copies.get(bytes); }

}  // namespace pixreco::detail
