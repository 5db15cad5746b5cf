#pragma once

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/framework/Event.h>

namespace pixreco {

class DeviceWorkspace;

/// Which events a module's `when` lets through. It is for kernels, and passed by value.
struct Gate {
  PIXRECO_INLINE bool passes(std::uint32_t event) const {
    if (decisions.events() == 0) return true;
    const View<const Scalar<bool>> decision = decisions[event];
    return decision.rows() > 0 && decision.value(0);
  }

  BatchView<const Scalar<bool>> decisions;  ///< It has no events if the module has no `when`.
};

/// A batch of events on the GPU, as a module sees it. The module enqueues its work on stream() and returns; it never
/// waits. All memory that it gets here lasts until that work has ended. Kernels.cuh has the usual loops.
class Batch {
 public:
  explicit Batch(detail::BatchData& data) : data_(&data) {}

  std::uint32_t events() const;
  const EventId& id(std::uint32_t event) const;
  /// How many events come before this one in the job, as in Event::position.
  std::uint64_t position(std::uint32_t event) const;
  cudaStream_t stream() const;

  /// Tells which events pass the module's `when`. For a rejected event the inputs have no rows, and the outputs' rows
  /// are dropped. The loops of Kernels.cuh skip such events.
  Gate gate() const;

  /// A flag that a kernel can raise to fail the batch with this message, as a throw would. The framework then finds
  /// the event that is to blame.
  gpu::ErrorFlag alarm(const char* message);

  /// Device memory for the module's own use.
  Arena& arena() const;

  /// Private tables that grow like an output. Once one of them has not fitted, the loops of this module and of all
  /// that depend on it do nothing, until the batch runs again.
  DeviceWorkspace& workspace() const;

  /// A number is a table with the one column `value`. An input that is not connected has no rows.
  template <detail::Tabular T>
  BatchView<const detail::TableOf<T>> operator[](const Input<T>& input) const {
    return BatchView<const detail::TableOf<T>>(rows(input.port_));
  }

  /// For a table whose type is known only at run time. Input::info has its columns.
  BatchView<const void> operator[](const Input<AnyTable>& input) const {
    return BatchView<const void>(rows(input.port_));
  }

  template <class T>
  const T& operator[](const Condition<T>& condition) const {
    return conditions()[condition];
  }

  /// False for an optional condition that the batch's runs lack. All events of a batch have the same conditions.
  template <class T>
  bool has(const Condition<T>& condition) const {
    return conditions().has(condition);
  }

  template <class T>
  T& operator[](const Scratch<T>& scratch) const {
    return scratch.copies_[streamIndex()].value;
  }

  /// For a histogram, this gives what fills it in a kernel.
  template <detail::MemberFor<Batch> Member>
  decltype(auto) operator[](const Member& member) const {
    return member.on(*this);
  }

  /// An output with the same number of rows in every event.
  template <detail::Tabular T>
  BatchView<detail::TableOf<T>> makePerEvent(const Output<T>& output, std::uint32_t rowsPerEvent = 1) {
    return BatchView<detail::TableOf<T>>(allocatePerEvent(output.port_, rowsPerEvent));
  }

  /// An output with a row for each row of another table of this batch.
  template <Table T, class Other>
  BatchView<T> makeLike(const Output<T>& output, BatchView<Other> other) {
    return BatchView<T>(allocateLike(output.port_, other.extent_));
  }

  /// An output whose rows a kernel counts, and lays out with placeRows(). `expectedRows` is a guess for the whole
  /// batch: if more are needed, the framework grows the output and runs the batch again.
  template <Table T>
  BatchView<T> makeGrowing(const Output<T>& output, std::uint64_t expectedRows) {
    return BatchView<T>(allocateGrowing(output.port_, expectedRows));
  }

  friend std::uint32_t streamIndexOf(const Batch& batch) { return batch.streamIndex(); }
  friend const std::uint32_t* stopFlagOf(const Batch& batch) { return batch.stopFlag(); }

 private:
  detail::BatchExtent rows(const detail::Port& input) const;
  detail::BatchExtent allocatePerEvent(const detail::Port& output, std::uint32_t rowsPerEvent);
  detail::BatchExtent allocateLike(const detail::Port& output, const detail::BatchExtent& other);
  detail::BatchExtent allocateGrowing(const detail::Port& output, std::uint64_t expectedRows);
  const Conditions& conditions() const;
  std::uint32_t streamIndex() const;
  /// The batch's overflow flag if the module's loops must heed it, and otherwise null.
  const std::uint32_t* stopFlag() const;

  detail::BatchData* data_;
};

}  // namespace pixreco
