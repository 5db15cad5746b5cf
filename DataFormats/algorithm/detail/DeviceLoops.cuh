// The GPU's half of Loops.h.
#pragma once

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/algorithm/BatchRows.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/Team.h>
#include <pixreco/DataFormats/table/Placement.cuh>

namespace pixreco {

namespace detail {

constexpr std::uint32_t flatLoopThreads = 128;

/// The host knows only a table's room. This many blocks fill a large GPU, and each then takes several rows.
constexpr std::uint32_t mostFlatLoopBlocks = 2048;

template <class Rows, class Body>
static __global__ void flatLoop(const std::uint32_t* overflow, Rows over, Body body) {
  if (*overflow != 0) return;
  const std::uint32_t rows = over.rows();
  const std::uint32_t threads = gridDim.x * blockDim.x;
  for (std::uint32_t row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += threads) body(row);
}

template <class Body>
static __global__ void __launch_bounds__(Team::gpuThreads) teamLoop(const std::uint32_t* overflow, Body body) {
  // Another block may raise the flag meanwhile, and the threads of a team must all stay or all leave.
  if (__syncthreads_or(*overflow != 0)) return;
  body(Team{}, blockIdx.x);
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
  const std::uint32_t blocks =
      std::min(gpu::blocksFor(over.capacity(), detail::flatLoopThreads), detail::mostFlatLoopBlocks);
  gpu::launch(detail::flatLoop<Rows, Body>, blocks, detail::flatLoopThreads, work.stream(), work.overflowFlag(), over,
              body);
}

template <class Body>
void forEachEvent(DeviceWorkspace& work, Body body) {
  gpu::launch(detail::teamLoop<Body>, work.events(), Team::gpuThreads, work.stream(), work.overflowFlag(), body);
}

template <class T>
BatchRows<T> layOut(DeviceWorkspace& work, BatchView<T> output, std::span<const std::uint32_t> rowsOfEvent) {
  gpu::launch(detail::layOutEvents<T>, work.events(), gpu::detail::warpLanes, work.stream(), work.overflowFlag(),
              output, rowsOfEvent.data());
  return BatchRows<T>(output);
}

}  // namespace pixreco
