// Takes the place of Kernels.cuh on the fake GPU. Its loops are plain ones, which run on the stream's thread.
#pragma once

#include <bit>
#include <stdexcept>
#include <vector>

#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/framework/Batch.h>

#include "FakeGpu.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
#define __device__
[[noreturn]] inline void __trap() { throw std::runtime_error("a kernel has trapped"); }
// NOLINTEND(bugprone-reserved-identifier)

namespace pixreco {

template <class Body>
void forEachEvent(Batch& batch, const Body& body) {
  test::launchOnFakeGpu(batch.stream(), [=, events = batch.events(), gate = batch.gate(), stop = stopFlagOf(batch)] {
    if (stop != nullptr && *stop != 0) return;
    for (std::uint32_t event = 0; event < events; ++event) {
      if (gate.passes(event)) body(event);
    }
  });
}

template <class Over, class Body>
void forEachRow(Batch& batch, BatchView<Over> over, const Body& body) {
  forEachEvent(batch, [=](std::uint32_t event) {
    for (std::uint32_t row = 0; row < over.extent_.event(event).rows; ++row) body(event, row);
  });
}

template <Table T, class Over, class Body>
void emitRows(Batch& batch, const Output<T>& output, BatchView<Over> over, const Body& body) {
  const auto emitted = std::make_shared<std::vector<std::vector<typename T::Row>>>(batch.events());
  forEachRow(batch, over, [=](std::uint32_t event, std::uint32_t row) {
    body(event, row, [&](const typename T::Row& values) { (*emitted)[event].push_back(values); });
  });

  const BatchView<T> target = batch.makeGrowing(output, over.capacity());
  test::launchOnFakeGpu(batch.stream(), [=] {
    const detail::BatchExtent& table = target.extent_;
    std::uint32_t& askedFor = table.offsets[table.events + 1];
    for (const auto& rows : *emitted) askedFor += rows.size();
    if (askedFor > table.capacity) {
      *table.overflow = 1;
      return;
    }
    for (std::uint32_t event = 0; event < table.events; ++event) {
      const std::vector<typename T::Row>& rows = (*emitted)[event];
      table.offsets[event + 1] = table.offsets[event] + rows.size();
      for (std::uint32_t row = 0; row < rows.size(); ++row) target[event].set(row, rows[row]);
    }
  });
}

template <Table T, class Body>
void emitRows(Batch& batch, const Output<T>& output, std::uint32_t rowsPerEvent, const Body& body) {
  const std::uint32_t capacity = detail::capacityFor(std::uint64_t{rowsPerEvent} * batch.events());
  emitRows(batch, output, BatchView<void>({nullptr, nullptr, capacity, batch.events(), rowsPerEvent}), body);
}

/// Does what Temporary::extend(1) does in a kernel, for which the host's compiler has no code.
template <class Row>
void extendInKernel(Temporary<Row> table) {
  struct Members {
    detail::HostRows* host;
    detail::DeviceRows device;
  };
  const detail::DeviceRows rows = std::bit_cast<Members>(table).device;
  ++*rows.count;
  if (*rows.count > rows.room) *rows.overflow = 1;
}

}  // namespace pixreco
