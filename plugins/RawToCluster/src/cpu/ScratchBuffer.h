#pragma once

#include <cstddef>

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco::detail {

/// An uninitialised array that only grows. It has a margin at both ends, which vector loops may run into.
template <class T>
class ScratchBuffer {
 public:
  static constexpr std::size_t margin = 128;

  /// Makes room for `count` values. The contents are lost if the buffer has to grow.
  T* reserve(std::size_t count) {
    const std::size_t bytes = (count + 2 * margin) * sizeof(T);
    if (bytes > buffer_.size()) buffer_ = Buffer(Memory::Host, bytes + bytes / 4);
    return data();
  }
  T* data() const { return reinterpret_cast<T*>(buffer_.data()) + margin; }

 private:
  Buffer buffer_;
};

}  // namespace pixreco::detail
