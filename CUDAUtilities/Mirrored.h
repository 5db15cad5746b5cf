#pragma once

#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco {

namespace detail {
class DeviceCopies;
std::shared_ptr<DeviceCopies> makeDeviceCopies();
const void* deviceCopy(DeviceCopies& copies, std::span<const std::byte> bytes);
}  // namespace detail

/// An immutable array on the host that is uploaded to a GPU the first time it is needed there. Conditions are made
/// of these. Copies share their contents, and all threads may use one at once.
template <class T>
class Mirrored {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Mirrored(std::vector<T> values = {}) : values_(std::make_shared<const std::vector<T>>(std::move(values))) {}

  std::span<const T> host() const { return *values_; }
  std::size_t size() const { return values_->size(); }
  const T& operator[](std::size_t i) const { return (*values_)[i]; }

  /// The array on the current GPU; null if it is empty.
  const T* device() const { return static_cast<const T*>(detail::deviceCopy(*copies_, std::as_bytes(host()))); }

  /// The array in host or in device memory, for code that serves both; null if it is empty.
  const T* in(Memory memory) const {
    if (values_->empty()) return nullptr;
    return memory == Memory::Device ? device() : values_->data();
  }

 private:
  std::shared_ptr<const std::vector<T>> values_;
  std::shared_ptr<detail::DeviceCopies> copies_ = detail::makeDeviceCopies();
};

}  // namespace pixreco
