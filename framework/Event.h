#pragma once

#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/framework/Conditions.h>
#include <pixreco/framework/Ports.h>
#include <pixreco/framework/Scratch.h>

namespace pixreco {

class HostWorkspace;

namespace detail {
class BatchData;

/// A module's member that says itself what `event[member]` or `batch[member]` gives. `Data` is Event or Batch.
template <class Member, class Data>
concept MemberFor = requires(const Member& member, const Data& data) { member.on(data); };
}  // namespace detail

struct EventId {
  std::uint32_t run = 1;
  std::uint32_t luminosityBlock = 1;
  std::uint64_t event = 0;

  bool operator==(const EventId&) const = default;
};

/// One event on the host, as a module sees it. What it gives is valid until the module returns.
class Event {
 public:
  Event(detail::BatchData& data, std::uint32_t index) : data_(&data), index_(index) {}

  const EventId& id() const;
  /// How many events come before it in the job, those of other shards included.
  std::uint64_t position() const;

  /// Gives a View<const T> for a table, the value for a number, and a reference for an object.
  template <class T>
  decltype(auto) operator[](const Input<T>& input) const {
    if constexpr (Table<T>) {
      return View<const T>(rows(input.port_));
    } else if constexpr (std::is_same_v<T, AnyTable>) {
      return anyTable(input.port_);
    } else if constexpr (detail::Number<T>) {
      require(input.port_);
      return T{View<const Scalar<T>>(rows(input.port_)).value(0)};
    } else {
      require(input.port_);
      return *static_cast<const T*>(object(input.port_).get());
    }
  }

  /// False if a number or an object is missing, or a table has no rows, as when a filter kept its producer from
  /// running. Reading a missing number or object is an error.
  template <class T>
  bool has(const Input<T>& input) const {
    return has(input.port_);
  }

  template <class T>
  const T& operator[](const Condition<T>& condition) const {
    return conditions()[condition];
  }

  /// False for an optional condition that this event's run lacks.
  template <class T>
  bool has(const Condition<T>& condition) const {
    return conditions().has(condition);
  }

  template <class T>
  T& operator[](const Scratch<T>& scratch) const {
    return scratch.copies_[stream()].value;
  }

  /// For a histogram, this gives what fills it.
  template <detail::MemberFor<Event> Member>
  decltype(auto) operator[](const Member& member) const {
    return member.on(*this);
  }

  /// For a source: the data of this event's SourceEvent.
  template <class T>
  const T& record() const {
    return *static_cast<const T*>(recordData());
  }

  /// The output table to fill. It starts out empty.
  template <Table T>
  TableBuilder<T> make(const Output<T>& output) {
    return TableBuilder<T>(storage(output.port_));
  }

  AnyTableBuilder make(const Output<AnyTable>& output) { return AnyTableBuilder(storage(output.port_)); }

  /// Gives a number or an object its value for this event.
  template <class T>
    requires(!Table<T>)
  void put(const Output<T>& output, std::type_identity_t<T> value) {
    if constexpr (detail::Number<T>) {
      const View<Scalar<T>> oneRow(storage(output.port_).resize(1));
      oneRow.value(0) = value;
    } else {
      object(output.port_) = std::make_shared<const T>(std::move(value));
    }
  }

  /// Passes rows on without copying them. They must live as long as the event's SourceEvent or the module, and should
  /// be in JobInfo::hostMemory().
  template <Table T>
  void borrow(const Output<T>& output, std::type_identity_t<View<const T>> rows) {
    borrow(output.port_, rows.extent_);
  }

  /// The same for a table of one column.
  template <Table T, class Value>
    requires(std::size(T::columns) == 1 && T::columns[0].type == detail::columnType<Value>())
  void borrow(const Output<T>& output, std::span<const Value> values) {
    auto* data = const_cast<std::byte*>(std::as_bytes(values).data());
    borrow(output.port_, {data, 0, 0, static_cast<std::uint32_t>(values.size())});
  }

  // The next three are like those of a Batch, so that one `template <class Events> void produce(Events&) const` can
  // serve both back ends.

  std::uint32_t events() const { return 1; }

  /// The same as make(). Only the GPU needs the guess of the size.
  template <Table T>
  TableBuilder<T> makeGrowing(const Output<T>& output, std::uint64_t /*expectedRows*/) {
    return make(output);
  }

  /// Private tables and arrays, which last until the module returns.
  HostWorkspace& workspace() const;

  friend detail::BatchData& batchOf(const Event& event) { return *event.data_; }
  friend std::uint32_t streamIndexOf(const Event& event) { return event.stream(); }

 private:
  bool has(const detail::Port& input) const;
  void require(const detail::Port& input) const;
  detail::Extent rows(const detail::Port& input) const;
  AnyTable anyTable(const detail::Port& input) const;
  std::shared_ptr<const void>& object(const detail::Port& port) const;
  detail::HostStorage& storage(const detail::Port& output);
  void borrow(const detail::Port& output, detail::Extent rows);
  const Conditions& conditions() const;
  const void* recordData() const;
  std::uint32_t stream() const;

  detail::BatchData* data_;
  std::uint32_t index_;
};

}  // namespace pixreco
