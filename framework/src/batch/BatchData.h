#pragma once

#include <deque>

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/framework/Source.h>

#include "InputBatch.h"
#include "graph/Graph.h"

namespace pixreco::detail {

/// The products of the batch that a stream is working on, on the host and on the GPU, and the memory that holds them.
///
/// The offsets of all device tables lie side by side in a ledger, so that one copy tells the host every row count and
/// every overflow.
class BatchData {
 public:
  BatchData(const Graph& graph, std::uint32_t streamIndex, MemoryBudget* deviceBudget, bool poisoned);
  ~BatchData() { clear(); }
  BatchData(const BatchData&) = delete;
  BatchData& operator=(const BatchData&) = delete;

  /// Drops all products and starts on some of the claimed events. The GPU must have finished with the last ones.
  void begin(const InputBatch& claim, std::uint32_t first, std::uint32_t count);

  /// For want of memory: the next batch starts small again.
  void shrink() { shrinking_ = true; }
  /// The GPU must have finished with it.
  void releaseDeviceMemory() { gpu_->arena.release(); }

  /// Keeps the batch's host tables alive for as long as the result is held; the stream goes on with other memory.
  /// Every producer must have run.
  std::shared_ptr<const void> keepHostTables();

  std::uint32_t events() const { return records_.size(); }
  cudaStream_t cudaStream() const { return gpu_->stream; }
  bool passes(const Node& node, std::uint32_t event) const;
  AnyTable table(std::uint32_t product, std::uint32_t event) const;

  void produceOnHost(const Node& node);
  void produceOnGpu(const Node& node);
  void upload(std::span<const std::uint32_t> products);

  // A download has two halves, and the GPU must have finished each before the next call.

  /// Enqueues the copies whose sizes are known: the ledger, and tables with a fixed number of rows.
  void requestOffsets(std::span<const std::uint32_t> products);
  /// Notes the size of each output that was too small. If there was one, the batch must be run again.
  bool growOutputs();
  /// Throws the message of the first alarm that a kernel has raised, and says whose it is.
  void checkAlarms(const Node*& culprit) const;
  /// Whether the other tables have any rows.
  bool hasRowsToRequest(std::span<const std::uint32_t> products) const;
  /// Enqueues their copies.
  void requestRows(std::span<const std::uint32_t> products);

 private:
  friend class pixreco::Batch;
  friend class pixreco::Event;

  struct Slot {
    const Product* product;
    std::optional<HostStorage> storage = {};
    std::vector<Extent> host = {};  // for each event
    std::vector<std::shared_ptr<const void>> objects = {};
    BatchExtent device = {};
    BatchExtent growing = {};    // as the module got it, if a kernel decides its size
    std::uint64_t rowsSeen = 0;  // the most that it has asked for when it did not fit
  };

  struct Armed {
    const Node* node;
    const char* message;
    std::uint32_t entry;  // in the ledger
  };
  static constexpr std::uint32_t maxAlarms = 64;

  struct Kept {
    Arena arena;
    std::vector<SourceEvent> records;  // which rows may be borrowed from
  };

  struct Gpu {
    Arena arena;
    gpu::Stream stream = {};
    std::uint32_t *ledger = nullptr, *ledgerToGpu = nullptr, *ledgerFromGpu = nullptr;
    std::uint32_t ledgerTables = 0, ledgerSize = 0, ledgerUsed = 0;
    bool ledgerSent = false;
    const Node* running = nullptr;
    std::vector<Armed> alarms = {};
  };

  Arena makeHostArena() const;
  void clear() noexcept;
  BatchExtent allocate(const Slot& slot, std::uint64_t rows);
  std::uint32_t* takeOffsets();
  void sendLedger(std::uint32_t from);
  void select(Slot& slot);
  BatchExtent withHostOffsets(BatchExtent device) const;
  void download(Slot& slot);

  std::uint32_t streamIndex_;
  Memory hostMemory_;
  bool poisoned_;
  Arena hostArena_;
  std::shared_ptr<Kept> kept_;  // this batch's
  std::deque<std::shared_ptr<Kept>> keptEarlier_;
  std::unique_ptr<Gpu> gpu_;
  std::vector<Slot> slots_;
  std::vector<std::pair<Slot*, BatchExtent>> unselected_;
  std::span<const SourceEvent> records_;
  const InputBatch* claim_ = nullptr;
  std::uint32_t firstClaimed_ = 0;
  BatchExtent gate_;  // of the GPU module that is running
  bool shrinking_ = false;
};

}  // namespace pixreco::detail
