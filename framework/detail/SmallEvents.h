// With a few pixels in an event, calling a module costs more than its work. A module on the host can then take all
// events of a batch in one call. This is only a short cut: it must give what a call for each event gives.
#pragma once

#include <optional>
#include <span>

#include <pixreco/framework/Event.h>

namespace pixreco::detail {

/// Where each event begins in a table, and where the last one ends. The first entry is 0.
using EventOffsets = std::span<const std::uint32_t>;

/// The rows of all events of a batch, one event after another.
template <class T>
struct JoinedRows {
  View<T> operator[](std::uint32_t event) const {
    return all.slice(offsets[event], offsets[event + 1] - offsets[event]);
  }

  View<T> all;
  EventOffsets offsets;
};

/// A batch on the host, as a module sees it. What it gives is valid until the module returns.
class SmallEvents {
 public:
  explicit SmallEvents(BatchData& data) : data_(&data) {}

  std::uint32_t size() const;
  /// One of the events, for its conditions, its Scratch and its record. Its outputs must not be made.
  Event operator[](std::uint32_t index) const { return {*data_, index}; }

  /// Gives nothing if the input is not connected, or if its rows are borrowed, and so need not be adjacent.
  template <Table T>
  std::optional<JoinedRows<const T>> join(const Input<T>& input) const {
    const std::optional<Joined> joined = join(input.port_);
    if (!joined) return std::nullopt;
    return JoinedRows<const T>{View<const T>(joined->all), joined->offsets};
  }

  struct Joined {
    Extent all;
    EventOffsets offsets;
  };
  std::optional<Joined> join(const Input<AnyTable>& input) const { return join(input.port_); }

  /// The output table of all events together. Once it is filled, divide() must say whose rows are which.
  template <Tabular T>
  TableBuilder<TableOf<T>> make(const Output<T>& output) {
    return TableBuilder<TableOf<T>>(storage(output.port_));
  }

  /// The table must not grow after this.
  template <Tabular T>
  void divide(const Output<T>& output, EventOffsets offsets) {
    divide(output.port_, offsets);
  }

  /// An output with a row for each row of another table.
  template <Table T, class Other>
  JoinedRows<T> makeLike(const Output<T>& output, const JoinedRows<Other>& other) {
    const View<T> all = make(output).resize(other.all.rows());
    divide(output, other.offsets);
    return {all, other.offsets};
  }

  /// An output with one row for each event.
  template <Tabular T>
  View<TableOf<T>> makePerEvent(const Output<T>& output) {
    const View<TableOf<T>> all = make(output).resize(size());
    divide(output, newOffsets());
    return all;
  }

  /// Room for a table's offsets. It is filled with 0, 1, 2 and so on.
  std::span<std::uint32_t> newOffsets() const;

 private:
  std::optional<Joined> join(const Port& input) const;
  HostStorage& storage(const Port& output);
  void divide(const Port& output, EventOffsets offsets);

  BatchData* data_;
};

/// A second base for a producer that has this short cut.
class TakesSmallEvents {
 public:
  /// Returns false to leave the batch to `produce(Event&)`. Whatever it has made is then dropped.
  virtual bool produceAll(SmallEvents& events) const = 0;

 protected:
  ~TakesSmallEvents() = default;
};

/// A second base for an analyser that has this short cut. If this throws, the job fails, since no single event can be
/// skipped.
class AnalyzesSmallEvents {
 public:
  /// Returns false, before it has counted anything, to leave the batch to `analyze`.
  virtual bool analyzeAll(const SmallEvents& events) const = 0;

 protected:
  ~AnalyzesSmallEvents() = default;
};

}  // namespace pixreco::detail
