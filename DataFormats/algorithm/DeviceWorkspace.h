#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/DataFormats/algorithm/Temporary.h>
#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco {

/// Lets a kernel fail the batch, as a throw would. No later loop does anything.
struct WorkspaceError {
#ifdef __CUDACC__
  __device__ void raise() const {
    *raised = 1;
    *overflow = 1;
  }
#endif
  unsigned long long* raised;
  std::uint32_t* overflow;
};

/// The private memory of an algorithm that works on a batch of events on the GPU. The host never waits to learn a
/// size. Instead each table gets a guess, and the batch runs again if one was too small. The framework sees to that
/// for modules; without it, use runToEnd().
class DeviceWorkspace {
 public:
  /// The form in which an algorithm gets an output that it has yet to lay out.
  template <class T>
  using Target = BatchView<T>;

  /// The arena must outlive the workspace.
  DeviceWorkspace(Arena& deviceMemory, cudaStream_t stream) : arena_(&deviceMemory), stream_(stream) {}

  std::uint32_t events() const { return events_; }
  Memory memory() const { return Memory::Device; }
  cudaStream_t stream() const { return stream_; }

  /// An empty table, with room for the expected rows of the whole batch or for what it has needed before.
  template <class Row>
  Temporary<Row> temporary(std::uint64_t expectedRows, RowLimit limit = {}) {
    return Temporary<Row>(nextRows(sizeof(Row), expectedRows, limit));
  }

  /// An uninitialised array.
  template <class T>
  std::span<T> array(std::size_t count) {
    return {arena_->array<T>(count), count};
  }

  /// An array of counters that start at 0.
  std::span<std::uint32_t> zeros(std::size_t count);
  /// An array of row numbers that start as noRow.
  std::span<std::uint32_t> noRows(std::size_t count);

  /// The message must last as long as the job.
  WorkspaceError error(const char* message);

  /// The batch's one flag that a table did not fit. A kernel of your own must return at once if it is not 0.
  std::uint32_t* overflowFlag() const { return overflow_; }

  /// Resets the arena, calls enqueue() and waits, as often as it takes for all tables to fit. Throws what a kernel
  /// has raised. Returns false if it was an output that did not fit, which the caller must then make larger.
  template <class Enqueue>
  bool runToEnd(std::uint32_t events, Enqueue enqueue) {
    bool overflowed = false;
    do {
      beginAlone(events);
      enqueue();
      overflowed = waitAlone();
    } while (grow());
    if (const std::optional<Failure> found = failure()) throw std::runtime_error(found->message);
    return !overflowed;
  }

  // The rest is for whoever runs the batch, in this order.

  /// Starts on a batch, after the arena has been reset. The flag is a word of device memory that will be 0.
  void begin(std::uint32_t events, std::uint32_t* overflowFlag);
  /// Names the user of the tables and errors that follow, for failure().
  void setOwner(const void* owner) { owner_ = owner; }
  /// Enqueues the copy of the sizes and errors to the host. The stream must have finished it before the next calls.
  void requestSizes();
  /// Notes the need of each table that was too small. If there was one, the batch must run again.
  bool grow();

  struct Failure {
    const char* message;
    const void* owner;
  };
  /// The first error that a kernel has raised, or table that has passed its limit.
  std::optional<Failure> failure() const;

  /// Makes all tables start from their guesses again, after memory has run out.
  void forgetSizes() { grownRooms_.clear(); }

 private:
  /// What a word of `counters_` counts. An error is a counter whose limit is 0.
  struct Counter {
    std::uint32_t room;
    RowLimit limit;
    const void* owner;
  };
  static constexpr std::size_t maxCounters = 512;
  /// Small arrays of zeros are cut from one block, since each fill costs as much as the launch of a kernel.
  static constexpr std::size_t zeroBlockWords = 4096;

  detail::DeviceRows nextRows(std::size_t rowBytes, std::uint64_t expectedRows, RowLimit limit);
  unsigned long long* nextCounter(std::uint32_t room, RowLimit limit);
  std::span<std::uint32_t> filled(std::size_t count, unsigned char byte);
  std::span<const unsigned long long> fetchedCounts() const;
  void beginAlone(std::uint32_t events);
  bool waitAlone();

  Arena* arena_;
  cudaStream_t stream_;
  std::uint32_t events_ = 0;
  std::uint32_t* overflow_ = nullptr;
  const void* owner_ = nullptr;

  std::span<std::uint32_t> unusedZeros_;
  std::vector<Counter> counters_;
  unsigned long long* countsOnDevice_ = nullptr;
  Buffer countsOnHost_;
  std::vector<std::uint64_t> grownRooms_;  // The n-th request of each batch is taken to be the same table.
};

}  // namespace pixreco
