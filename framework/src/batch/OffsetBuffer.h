#pragma once

#include <algorithm>
#include <cstdint>

#include <pixreco/CUDAUtilities/Arena.h>

namespace pixreco::detail {

/// The offsets of all of a batch's device tables, and its flags, side by side in one array of device memory. One copy
/// then tells the host every row count, every overflow and every error.
///
///     | overflow flag | offsets of a table | offsets of the next | an error flag | ... | not yet taken |
///
/// Every word starts as 0, so a table that no kernel lays out is simply empty.
class OffsetBuffer {
 public:
  /// Starts on a batch, with room for this many words. Both arenas must have been reset.
  void begin(std::uint32_t words, Arena& deviceMemory, Arena& hostMemory) {
    words_ = words;
    taken_ = 0;
    sent_ = false;
    onDevice_ = deviceMemory.array<std::uint32_t>(words);
    toSend_ = hostMemory.array<std::uint32_t>(words);
    fetched_ = hostMemory.array<std::uint32_t>(words);
    std::fill_n(toSend_, words, 0);
  }

  /// The next words, in device memory.
  std::uint32_t* take(std::uint32_t words) {
    std::uint32_t* first = onDevice_ + taken_;
    taken_ += words;
    return first;
  }

  /// Where the host writes what these device words are to start with.
  std::uint32_t* toSend(const std::uint32_t* deviceWords) const { return toSend_ + (deviceWords - onDevice_); }

  /// Enqueues the copy to the GPU of all words from `first` on. The first copy of a batch takes them all.
  void sendFrom(const std::uint32_t* first, cudaStream_t stream) {
    const std::size_t skipped = sent_ ? first - onDevice_ : 0;
    gpu::copyAsync(onDevice_ + skipped, toSend_ + skipped, (words_ - skipped) * sizeof(std::uint32_t), stream);
    sent_ = true;
  }

  /// Sends the zeros, unless an upload has done so.
  void sendOnce(cudaStream_t stream) {
    if (!sent_) sendFrom(onDevice_, stream);
  }

  /// Enqueues the copy of the taken words to the host.
  void request(cudaStream_t stream) const {
    gpu::copyAsync(fetched_, onDevice_, taken_ * sizeof(std::uint32_t), stream);
  }

  /// The host's copy of these device words, once the stream has done request().
  std::uint32_t* fetched(const std::uint32_t* deviceWords) const { return fetched_ + (deviceWords - onDevice_); }

 private:
  std::uint32_t* onDevice_ = nullptr;
  std::uint32_t* toSend_ = nullptr;
  std::uint32_t* fetched_ = nullptr;
  std::uint32_t words_ = 0;
  std::uint32_t taken_ = 0;
  bool sent_ = false;
};

}  // namespace pixreco::detail
