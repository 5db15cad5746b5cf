// The usual loops of a GPU module. Each takes a `[=] __device__` lambda, which must not use the module's members:
// copy parameters into local variables first.
//
// The loops skip the events that the module's `when` rejects. In a module that uses the batch's workspace, or depends
// on one that does, they do nothing once a table has not fitted, since the batch will run again.
#pragma once

#include <pixreco/framework/detail/LoopKernels.cuh>

namespace pixreco {

/// Calls body(event) for each event, in a thread each.
template <class Body>
void forEachEvent(Batch& batch, Body body) {
  const std::uint32_t blocks = gpu::blocksFor(batch.events(), detail::loopThreads);
  gpu::launch(detail::eventLoop<Body>, blocks, detail::loopThreads, batch.stream(), batch.events(),
              detail::LoopGuard(batch), body);
}

/// Calls body(event, row) for each row of a table. Rows count from 0 in each event.
template <class Over, class Body>
void forEachRow(Batch& batch, BatchView<Over> over, Body body) {
  const dim3 grid = detail::loopGrid(over.events(), over.capacity());
  gpu::launch(detail::rowLoop<Body>, grid, detail::loopThreads, batch.stream(), over.extent_, detail::LoopGuard(batch),
              body);
}

/// Makes an output of unknown size: body(event, row, emit) is called for each row of `over`, and calls emit(T::Row)
/// any number of times. The rows come out in the order that a plain loop gives.
///
/// The body runs once to count, and then, if it emitted anything, again to write. The batch fails if it emits another
/// number of rows that time.
template <Table T, class Over, class Body>
void emitRows(Batch& batch, const Output<T>& output, BatchView<Over> over, Body body) {
  detail::emitRows(batch, output, over.extent_, body);
}

/// The same, with `row` going from 0 to rowsPerEvent in each event.
template <Table T, class Body>
void emitRows(Batch& batch, const Output<T>& output, std::uint32_t rowsPerEvent, Body body) {
  const std::uint32_t capacity = detail::capacityFor(std::uint64_t{rowsPerEvent} * batch.events());
  const detail::BatchExtent over{.capacity = capacity, .events = batch.events(), .rowsPerEvent = rowsPerEvent};
  detail::emitRows(batch, output, over, body);
}

}  // namespace pixreco
