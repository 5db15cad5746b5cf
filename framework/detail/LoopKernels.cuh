// The kernels behind the loops of Kernels.cuh.
//
// A loop over rows has a grid with one line of blocks for each event. The blocks of a line share the event's rows:
//
//     blockIdx.y = 0:   | block 0: the first rows | block 1 | block 2: the last rows |     event 0
//     blockIdx.y = 1:   | block 0                 | block 1 | block 2                |     event 1
//
// Each block's share is a segment in the sense of placeRows().
#pragma once

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>
#include <pixreco/framework/Batch.h>

namespace pixreco::detail {

constexpr std::uint32_t loopThreads = 256;

/// A grid that fills the GPU whatever the size of the batch.
inline dim3 loopGrid(std::uint32_t events, std::uint32_t rows) {
  constexpr std::uint32_t blocksThatFillGpu = 1024;
  const std::uint32_t forThreadPerRow = gpu::blocksFor(rows / events, loopThreads);
  const std::uint32_t forFullGpu = gpu::blocksFor(blocksThatFillGpu, events);
  return {std::min(forThreadPerRow, forFullGpu), events};
}

/// The rows of its event that a block of such a grid takes.
struct BlockRows {
  __device__ explicit BlockRows(std::uint64_t rows)
      : begin(rows * blockIdx.x / gridDim.x), end(rows * (blockIdx.x + 1) / gridDim.x) {}

  std::uint32_t begin;
  std::uint32_t end;
};

/// Tells a loop which events to leave out: those that the module's `when` rejects, and all once a table has overflowed.
struct LoopGuard {
  explicit LoopGuard(const Batch& batch) : gate(batch.gate()), stopFlag(stopFlagOf(batch)) {}

  __device__ bool hasStopped() const { return stopFlag != nullptr && *stopFlag != 0; }
  __device__ bool skips(std::uint32_t event) const { return hasStopped() || !gate.passes(event); }

  Gate gate;
  const std::uint32_t* stopFlag;
};

template <class Body>
static __global__ void eventLoop(std::uint32_t events, LoopGuard guard, Body body) {
  const std::uint32_t event = blockIdx.x * loopThreads + threadIdx.x;
  if (event < events && !guard.skips(event)) body(event);
}

template <class Body>
static __global__ void rowLoop(BatchExtent over, LoopGuard guard, Body body) {
  const std::uint32_t event = blockIdx.y;
  if (guard.skips(event)) return;
  const BlockRows rows(over.event(event).rows);
  for (std::uint32_t row = rows.begin + threadIdx.x; row < rows.end; row += loopThreads) body(event, row);
}

/// What the first pass of emitRows leaves for the second.
struct EmittedCounts {
  std::uint32_t* ofRow;      ///< for each row of the table that is looped over
  std::uint32_t* ofSegment;  ///< for each block
};

/// The first pass of emitRows. It runs the body only to count what that emits.
template <class T, class Body>
static __global__ void countEmitted(BatchExtent over, LoopGuard guard, Body body, EmittedCounts counts) {
  __shared__ unsigned long long ofBlock;
  if (threadIdx.x == 0) ofBlock = 0;
  __syncthreads();

  const std::uint32_t event = blockIdx.y;
  const bool skips = guard.skips(event);
  const BlockRows rows(over.event(event).rows);
  unsigned long long ofThread = 0;
  for (std::uint32_t row = rows.begin + threadIdx.x; row < rows.end; row += loopThreads) {
    std::uint32_t count = 0;
    if (!skips) body(event, row, [&](const typename T::Row&) { ++count; });
    counts.ofRow[over.begin(event) + row] = count;
    ofThread += count;
  }

  const unsigned long long ofWarp = gpu::detail::warpSum(ofThread);
  if (threadIdx.x % gpu::detail::warpLanes == 0) atomicAdd(&ofBlock, ofWarp);
  __syncthreads();
  if (threadIdx.x == 0) counts.ofSegment[event * gridDim.x + blockIdx.x] = min(ofBlock, 0xFFFF'FFFFULL);
}

/// The second pass. A running sum of the counts gives each row its place in the output, and the body runs again to
/// fill it. It can never write beyond that place, and `differs` is raised if it emits more or fewer rows than before.
template <class T, class Body>
static __global__ void writeEmitted(BatchExtent over, LoopGuard guard, Body body, EmittedCounts counts,
                                    BatchView<T> output, gpu::ErrorFlag differs) {
  const std::uint32_t event = blockIdx.y;
  const std::uint32_t segment = event * gridDim.x + blockIdx.x;
  const Placement place = placeRows(output, counts.ofSegment, segment, threadIdx.x == 0, gridDim.x);
  if (!place.fits) return;

  const View<T> target = output.from(place.first);
  const BlockRows rows(over.event(event).rows);
  gpu::detail::RunningSum<loopThreads> written;
  // All threads take part in every round, as the running sum needs.
  for (std::uint32_t round = rows.begin; round < rows.end; round += loopThreads) {
    const std::uint32_t row = round + threadIdx.x;
    const std::uint32_t counted = row < rows.end ? counts.ofRow[over.begin(event) + row] : 0;
    const std::uint32_t first = written.add(counted);
    if (counted == 0 || guard.hasStopped()) continue;

    std::uint32_t emitted = 0;
    body(event, row, [&](const typename T::Row& values) {
      if (emitted < counted) target.set(first + emitted, values);
      ++emitted;
    });
    if (emitted != counted) differs.raise();
  }
}

inline constexpr char passesDiffer[] = "the body of emitRows emitted another number of rows in its second run";

template <class T, class Body>
void emitRows(Batch& batch, const Output<T>& output, BatchExtent over, Body body) {
  const dim3 grid = loopGrid(over.events, over.capacity);
  const LoopGuard guard(batch);
  const EmittedCounts counts{.ofRow = batch.arena().array<std::uint32_t>(over.capacity),
                             .ofSegment = batch.arena().array<std::uint32_t>(grid.x * grid.y)};
  gpu::launch(countEmitted<T, Body>, grid, loopThreads, batch.stream(), over, guard, body, counts);

  const BatchView<T> target = batch.makeGrowing(output, over.capacity);
  const gpu::ErrorFlag differs = batch.alarm(passesDiffer);
  gpu::launch(writeEmitted<T, Body>, grid, loopThreads, batch.stream(), over, guard, body, counts, target, differs);
}

}  // namespace pixreco::detail
