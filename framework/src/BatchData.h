#pragma once

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/framework/Source.h>

#include "Graph.h"

namespace pixreco::detail {

/// The products of the batch that a stream is working on, on the host and on the GPU, and the memory that holds them.
///
/// The offsets of all device tables lie side by side in a ledger, so that one copy tells the host every row count and
/// every overflow.
class BatchData {
 public:
  BatchData(const Graph& graph, std::uint32_t streamIndex);
  ~BatchData() { clear(); }
  BatchData(const BatchData&) = delete;
  BatchData& operator=(const BatchData&) = delete;

  /// Drops all products and starts on these events. The GPU must have finished with the last ones.
  void begin(std::span<const Record> records, const Conditions& conditions);

  /// After a failure, which may have been for want of memory: the next batch starts small again.
  void shrink() { shrinking_ = true; }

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

  struct Gpu {
    gpu::Stream stream;
    Arena arena{Memory::Device};
    std::uint32_t *ledger = nullptr, *ledgerToGpu = nullptr, *ledgerFromGpu = nullptr;
    std::uint32_t ledgerTables = 0, ledgerSize = 0, ledgerUsed = 0;
    bool ledgerSent = false;
  };

  void clear() noexcept;
  BatchExtent allocate(const Slot& slot, std::uint64_t rows);
  std::uint32_t* takeOffsets();
  void sendLedger(std::uint32_t from);
  void select(Slot& slot);
  BatchExtent withHostOffsets(BatchExtent device) const;
  void download(Slot& slot);

  std::uint32_t streamIndex_;
  Arena hostArena_;
  std::unique_ptr<Gpu> gpu_;
  std::vector<Slot> slots_;
  std::vector<std::pair<Slot*, BatchExtent>> unselected_;
  std::span<const Record> records_;
  const Conditions* conditions_ = nullptr;
  BatchExtent gate_;  // of the GPU module that is running
  bool shrinking_ = false;
};

}  // namespace pixreco::detail
