#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/io/InputFile.h>

namespace pixreco {

/// Reads a raw.bin in blocks, ahead of its consumer and on several threads, since one cannot keep up with a GPU.
/// The consumer finds the events, since where one begins is known only from the one before.
class RawReader {
 public:
  struct Event {
    std::span<const std::uint8_t> bytes;
    std::span<const FedFragments::Row> fragments;
  };

  /// The events that begin in one stretch of the file.
  struct Block {
    std::vector<Event> events;
    std::vector<FedFragments::Row> fragments;
    Buffer buffer;
    std::uint64_t loadedUpTo = 0;  ///< a position in the file
    std::vector<const std::uint8_t*> likelyLinks;
  };

  /// Throws if the file cannot be opened or is empty.
  RawReader(std::filesystem::path path, Memory memory, std::size_t blockBytes, std::uint32_t threads);

  /// The next block, which may have no events; null at the end. After the last whole event of a damaged file, it
  /// throws. A block's memory is used again once its last owner lets go.
  std::shared_ptr<const Block> next();

  std::uint64_t fileBytes() const { return file_.size(); }

 private:
  class Scanner;
  struct Pool;

  void work(const std::stop_token& stop);

  InputFile file_;
  std::uint64_t blocks_;
  Memory memory_;
  int device_;  // pinning memory starts CUDA on the thread's GPU, so the threads take their maker's
  std::size_t blockBytes_;
  std::shared_ptr<Pool> pool_;

  // The consumer's own.
  std::uint64_t nextEventAt_ = 0, eventsFound_ = 0;
  std::exception_ptr error_;

  std::mutex mutex_;
  std::condition_variable_any roomAhead_;
  std::condition_variable arrived_;
  std::uint64_t begun_ = 0, consumed_ = 0;
  std::vector<std::shared_ptr<Block>> loaded_;  // a ring, by block number
  std::vector<std::jthread> threads_;
};

}  // namespace pixreco
