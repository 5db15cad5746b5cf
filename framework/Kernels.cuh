// The usual loops of a GPU module. Each takes a `[=] __device__` lambda, which must not use the module's members:
// copy parameters into local variables first.
#pragma once

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>
#include <pixreco/framework/Batch.h>

namespace pixreco {

namespace detail {

constexpr std::uint32_t loopThreads = 256;

/// A grid of (parts, events) blocks that fills the GPU whatever the size of the batch.
inline dim3 loopGrid(std::uint32_t events, std::uint32_t rows) {
  return {std::min(gpu::blocksFor(rows / events, loopThreads), gpu::blocksFor(1024, events)), events};
}

/// The rows of its event that a block of such a grid takes.
struct BlockRows {
  __device__ explicit BlockRows(std::uint64_t rows)
      : begin(rows * blockIdx.x / gridDim.x), end(rows * (blockIdx.x + 1) / gridDim.x) {}
  std::uint32_t begin, end;
};

/// A body that does nothing for the events that the gate stops.
template <class Body>
struct Gated {
  template <class... Rest>
  __device__ void operator()(std::uint32_t event, Rest... rest) {
    if (gate.passes(event)) body(event, rest...);
  }

  Gate gate;
  Body body;
};

template <class Body>
static __global__ void eventLoop(std::uint32_t events, Body body) {
  if (const std::uint32_t event = blockIdx.x * loopThreads + threadIdx.x; event < events) body(event);
}

template <class Body>
static __global__ void rowLoop(BatchExtent over, Body body) {
  const BlockRows rows(over.event(blockIdx.y).rows);
  for (std::uint32_t row = rows.begin + threadIdx.x; row < rows.end; row += loopThreads) body(blockIdx.y, row);
}

template <class T, class Body>
static __global__ void countEmitted(BatchExtent over, Body body, std::uint32_t* emitted, std::uint32_t* partRows) {
  const std::uint32_t event = blockIdx.y;
  const BlockRows rows(over.event(event).rows);
  __shared__ unsigned long long total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  unsigned long long own = 0;
  for (std::uint32_t row = rows.begin + threadIdx.x; row < rows.end; row += loopThreads) {
    std::uint32_t count = 0;
    body(event, row, [&](const typename T::Row&) { ++count; });
    emitted[over.begin(event) + row] = count;
    own += count;
  }
  own = gpu::detail::warpSum(own);
  if (threadIdx.x % gpu::detail::warpLanes == 0) atomicAdd(&total, own);
  __syncthreads();
  if (threadIdx.x == 0) partRows[event * gridDim.x + blockIdx.x] = min(total, 0xFFFF'FFFFULL);
}

template <class T, class Body>
static __global__ void writeEmitted(BatchExtent over, Body body, const std::uint32_t* emitted,
                                    const std::uint32_t* partRows, BatchView<T> output) {
  const std::uint32_t event = blockIdx.y;
  const Placement part = placeRows(output, partRows, event * gridDim.x + blockIdx.x, threadIdx.x == 0, gridDim.x);
  if (!part.fits) return;
  const View<T> target = output.from(part.first);
  const BlockRows rows(over.event(event).rows);
  gpu::detail::RunningSum<loopThreads> written;
  for (std::uint32_t first = rows.begin; first < rows.end; first += loopThreads) {
    const std::uint32_t row = first + threadIdx.x;
    const std::uint32_t count = row < rows.end ? emitted[over.begin(event) + row] : 0;
    std::uint32_t next = written.add(count);
    if (count > 0) body(event, row, [&](const typename T::Row& values) { target.set(next++, values); });
  }
}

template <class T, class Body>
void emitRows(Batch& batch, const Output<T>& output, BatchExtent over, Body body) {
  const dim3 grid = loopGrid(over.events, over.capacity);
  auto* emitted = batch.arena().array<std::uint32_t>(over.capacity);
  auto* partRows = batch.arena().array<std::uint32_t>(grid.x * grid.y);
  gpu::launch(countEmitted<T, Body>, grid, loopThreads, batch.stream(), over, body, emitted, partRows);
  gpu::launch(writeEmitted<T, Body>, grid, loopThreads, batch.stream(), over, body, emitted, partRows,
              batch.makeGrowing(output, over.capacity));
}

}  // namespace detail

/// Calls body(event) for each event, a thread each.
template <class Body>
void forEachEvent(Batch& batch, Body body) {
  gpu::launch(detail::eventLoop<detail::Gated<Body>>, gpu::blocksFor(batch.events(), detail::loopThreads),
              detail::loopThreads, batch.stream(), batch.events(), detail::Gated<Body>{batch.gate(), body});
}

/// Calls body(event, row) for each row of a table. Rows count from 0 in each event.
template <class Over, class Body>
void forEachRow(Batch& batch, BatchView<Over> over, Body body) {
  gpu::launch(detail::rowLoop<detail::Gated<Body>>, detail::loopGrid(over.events(), over.capacity()),
              detail::loopThreads, batch.stream(), over.extent_, detail::Gated<Body>{batch.gate(), body});
}

/// Makes an output of unknown size: body(event, row, emit) is called for each row of `over`, and calls emit(T::Row)
/// any number of times. The rows come out in the order that a plain loop gives. The body runs twice, to count and
/// to write, and must emit the same both times.
template <Table T, class Over, class Body>
void emitRows(Batch& batch, const Output<T>& output, BatchView<Over> over, Body body) {
  detail::emitRows(batch, output, over.extent_, detail::Gated<Body>{batch.gate(), body});
}

/// The same, with `row` going from 0 to rowsPerEvent in each event.
template <Table T, class Body>
void emitRows(Batch& batch, const Output<T>& output, std::uint32_t rowsPerEvent, Body body) {
  const std::uint32_t capacity = detail::capacityFor(std::uint64_t{rowsPerEvent} * batch.events());
  detail::emitRows(batch, output, {nullptr, nullptr, capacity, batch.events(), rowsPerEvent},
                   detail::Gated<Body>{batch.gate(), body});
}

}  // namespace pixreco
