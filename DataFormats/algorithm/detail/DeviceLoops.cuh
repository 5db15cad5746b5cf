// The GPU's half of Loops.h.
#pragma once

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/algorithm/BatchRows.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/Team.h>
#include <pixreco/DataFormats/table/Placement.cuh>

namespace pixreco {

namespace detail {

constexpr std::uint32_t flatLoopThreads = 256;

/// The host knows only a table's room, so the blocks take several rounds of rows if need be. These loops mostly wait
/// for memory, and a grid that filled the GPU would keep the other streams from using that time.
inline std::uint32_t flatLoopBlocks(std::uint32_t capacity) {
  constexpr std::uint32_t mostBlocks = 512;
  return std::min(gpu::blocksFor(capacity, flatLoopThreads), mostBlocks);
}

/// The GPU starts the blocks of waiting kernels in turn, so each short loop of a long chain would wait for all the
/// blocks of another stream's large kernel. With a higher priority it goes first, and runs beside that kernel.
template <class... Parameters, class... Arguments>
void launchUrgently(void (*kernel)(Parameters...), std::uint32_t blocks, std::uint32_t threads, cudaStream_t stream,
                    Arguments... arguments) {
  constexpr int aboveDefault = -1;
  cudaLaunchAttribute priority = {.id = cudaLaunchAttributePriority};
  priority.val.priority = aboveDefault;
  const cudaLaunchConfig_t configuration = {
      .gridDim = blocks, .blockDim = threads, .stream = stream, .attrs = &priority, .numAttrs = 1};
  gpu::check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "launch a kernel");
}

template <class Rows, class Body>
static __global__ void flatLoop(const std::uint32_t* overflow, Rows over, Body body) {
  if (*overflow != 0) return;
  const std::uint32_t rows = over.rows();
  const std::uint32_t threads = gridDim.x * blockDim.x;
  for (std::uint32_t row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += threads) body(row);
}

/// A block asks for the rows of a whole round at once, since requests to one table wait for each other.
template <class Rows, class Row, class Count, class Fill>
static __global__ void countAndFillLoop(const std::uint32_t* overflow, Rows over, Temporary<Row> table, Count count,
                                        Fill fill) {
  using Scan = cub::BlockScan<unsigned long long, flatLoopThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage scanStorage;
  __shared__ std::uint32_t firstOfRound;

  const std::uint32_t rows = over.rows();
  for (std::uint32_t round = blockIdx.x * blockDim.x; round < rows; round += gridDim.x * blockDim.x) {
    if (__syncthreads_or(*overflow != 0)) return;
    const std::uint32_t row = round + threadIdx.x;
    const unsigned long long needed = row < rows ? count(row) : 0;
    unsigned long long before = 0;
    unsigned long long total = 0;
    Scan(scanStorage).ExclusiveSum(needed, before, total);
    if (threadIdx.x == 0) firstOfRound = table.extend(total);
    __syncthreads();

    if (firstOfRound == noRow) return;
    const auto first = static_cast<std::uint32_t>(firstOfRound + before);
    if (needed > 0) fill(row, first, std::span<Row>(&table[first], needed));
  }
}

template <class Body>
static __global__ void __launch_bounds__(Team::gpuThreads) teamLoop(const std::uint32_t* overflow, Body body) {
  // Another block may raise the flag meanwhile, and the threads of a team must all stay or all leave.
  if (__syncthreads_or(*overflow != 0)) return;
  Team team;
  body(team, blockIdx.x);
}

/// A warp for each event. After an overflow the table stays empty, since no loop would fill its rows.
template <class T>
static __global__ void layOutEvents(std::uint32_t* overflow, BatchView<T> output, const std::uint32_t* rowsOfEvent) {
  if (*overflow != 0) return;
  const bool firstLane = threadIdx.x == 0;
  const bool fits = placeRows(output, rowsOfEvent, blockIdx.x, firstLane).fits;
  // Only the first block raises the flag, so it cannot miss its own job of saying how many rows are needed.
  if (!fits && firstLane && blockIdx.x == 0) *overflow = 1;
}

}  // namespace detail

template <class Rows, class Body>
void forEachRow(DeviceWorkspace& work, Rows over, Body body) {
  detail::launchUrgently(detail::flatLoop<Rows, Body>, detail::flatLoopBlocks(over.capacity()), detail::flatLoopThreads,
                         work.stream(), work.overflowFlag(), over, body);
}

template <class Rows, class Row, class Count, class Fill>
void countAndFill(DeviceWorkspace& work, Rows over, Temporary<Row> table, Count count, Fill fill) {
  detail::launchUrgently(detail::countAndFillLoop<Rows, Row, Count, Fill>, detail::flatLoopBlocks(over.capacity()),
                         detail::flatLoopThreads, work.stream(), work.overflowFlag(), over, table, count, fill);
}

template <class Body>
void forEachEvent(DeviceWorkspace& work, Body body) {
  detail::launchUrgently(detail::teamLoop<Body>, work.events(), Team::gpuThreads, work.stream(), work.overflowFlag(),
                         body);
}

template <class T>
BatchRows<T> layOut(DeviceWorkspace& work, BatchView<T> output, std::span<const std::uint32_t> rowsOfEvent) {
  detail::launchUrgently(detail::layOutEvents<T>, work.events(), gpu::detail::warpLanes, work.stream(),
                         work.overflowFlag(), output, rowsOfEvent.data());
  return BatchRows<T>(output);
}

}  // namespace pixreco
