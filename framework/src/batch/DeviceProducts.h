#pragma once

#include <map>
#include <optional>
#include <vector>

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>

#include "OffsetBuffer.h"
#include "graph/Graph.h"

namespace pixreco::detail {

/// A batch's tables on the GPU. They lie in one arena, which is reset for each batch.
///
/// The host does not wait to learn how many rows a kernel makes. It gives the table room for a guess, and checks at the
/// next wait whether that was enough. If not, the table grows and the batch runs again.
class DeviceProducts {
 public:
  /// What a kernel has reported by an error flag.
  struct KernelError {
    const Node* node;
    const char* message;
  };

  DeviceProducts(const Graph& graph, MemoryBudget* budget, bool poisoned);

  /// Drops all tables, and starts on this many events. The GPU must have finished with the last batch.
  void begin(std::uint32_t events, Arena& hostMemory);
  /// Call after running out of memory. The next begin() frees the arena and forgets the grown sizes.
  void shrink() { shrinking_ = true; }

  cudaStream_t stream() const { return stream_; }
  Arena& arena() { return arena_; }
  OffsetBuffer& offsets() { return offsets_; }
  const BatchExtent& table(std::uint32_t product) const { return slots_[product].table; }

  /// Makes room for a table that the host is about to send, with its offsets.
  const BatchExtent& makeForUpload(std::uint32_t product, std::uint64_t rows);

  // A module with a `when` gets copies of its inputs in which the rejected events are empty, and its outputs are
  // filtered in the same way. So it needs no code for filters, and the host need not wait for the decisions.

  /// Enqueues those copies of the inputs. It comes before beginModule().
  void selectInputs(const Node& node);
  void beginModule(const Node& node);
  void endModule();

  // These serve the Batch of the module that is running.

  BatchExtent input(const Port& input) const;
  Gate gate() const;
  BatchExtent makeLike(const Port& output, const BatchExtent& model);
  BatchExtent makeGrowing(const Port& output, std::uint64_t expectedRows);
  gpu::ErrorFlag errorFlag(const char* message);
  DeviceWorkspace& workspace();
  const std::uint32_t* stopFlag() const { return mayStop_ ? overflow_ : nullptr; }

  /// Enqueues the copy of all sizes and flags to the host. The calls below need the GPU to have finished it.
  void requestSizes();

  /// Notes the need of each table that was too small. If there was one, the batch must run again.
  bool grow();
  /// The first error that a kernel has reported. It counts only if nothing has to grow.
  std::optional<KernelError> findError() const;
  /// The table with offsets that the host can read.
  BatchExtent withHostOffsets(BatchExtent table) const;

 private:
  struct Slot {
    const Product* product;
    BatchExtent table = {};
    BatchExtent growing = {};      // the table as its module got it, if a kernel decides its size
    std::uint64_t rowsNeeded = 0;  // what it asked for when it last did not fit
    bool mayBeUnfilled = false;    // Its module's loops stop at an overflow.
  };

  struct ArmedFlag {
    KernelError error;
    std::uint32_t* flag;
  };

  BatchExtent allocate(const Slot& slot, std::uint64_t rows);
  std::uint32_t* takeOffsets();
  BatchExtent select(const Slot& slot, const Node& gated);
  Gate gateOf(const Node& node) const;

  Arena arena_;
  gpu::Stream stream_;
  DeviceWorkspace workspace_{arena_, stream_};
  OffsetBuffer offsets_;
  std::uint32_t mostTables_ = 0;
  std::uint32_t mostFlags_ = 0;
  bool shrinking_ = false;

  std::uint32_t events_ = 0;
  std::vector<Slot> slots_;
  std::map<const Port*, BatchExtent> selectedInputs_;
  std::vector<ArmedFlag> errorFlags_;
  std::uint32_t* overflow_ = nullptr;

  const Node* running_ = nullptr;
  bool mayStop_ = false;  // The running module uses the workspace, or depends on a module that does.
};

}  // namespace pixreco::detail
