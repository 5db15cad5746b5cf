// Takes the place of Selection.cu in a build without the CUDA Toolkit.
#include "Selection.h"
#include "graph/CombinedFilter.h"

namespace pixreco::detail {

void selectAsync(const TableInfo&, const BatchExtent&, const BatchExtent&, Gate, std::uint32_t*, cudaStream_t) {
  throw gpu::Error("pixreco was built without CUDA");
}

void combineAsync(Batch&, Combination, BatchView<Scalar<bool>>) { throw gpu::Error("pixreco was built without CUDA"); }

}  // namespace pixreco::detail
