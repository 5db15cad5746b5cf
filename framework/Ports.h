// A module's inputs and outputs. What passes between modules is called a product. It is a table, a number for each
// event, or an object of any other C++ type. Objects stay on the host and cannot be stored.
#pragma once

#include <concepts>
#include <stdexcept>

#include <pixreco/DataFormats/table/AnyTable.h>
#include <pixreco/framework/detail/Declarations.h>

namespace pixreco {

namespace detail {

class SmallEvents;

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class T>
concept Tabular = Table<T> || Number<T>;

/// The table that holds a product.
template <class T>
using TableOf = std::conditional_t<Number<T>, Scalar<T>, T>;

template <class T>
Port makePort(const char* name, const char* help) {
  Port port{name, help, std::is_same_v<T, AnyTable> ? nullptr : &typeid(T), nullptr};
  if constexpr (Tabular<T>) port.table = &TableOf<T>::info;
  return port;
}

}  // namespace detail

/// A product that the module reads; the configuration says whose. Inputs of different types may share a name, and
/// are then all taken from the module that it gives. An Input<AnyTable> takes every table or number.
template <class T>
class Input : detail::Immovable {
 public:
  Input(detail::Declarer* owner, const char* name, const char* help) : port_(detail::makePort<T>(name, help)) {
    declarationsOf(*owner).inputs.push_back(&port_);
  }
  Input(detail::Declarer* owner, const char* name, const char* help, Optional) : Input(owner, name, help) {
    port_.optional = true;
  }

  /// False for an optional input that the configuration leaves out.
  bool connected() const { return port_.product != detail::unconnected; }

  /// The name and columns of the table that it is connected to. They are known from beginJob on.
  const TableInfo& info() const
    requires std::is_same_v<T, AnyTable>
  {
    if (port_.table == nullptr) throw std::logic_error("an input has no columns before it is connected");
    return *port_.table;
  }

 private:
  friend class Event;
  friend class Batch;
  friend class detail::SmallEvents;
  detail::Port port_;
};

/// A product that the module makes.
template <class T>
class Output : detail::Immovable {
 public:
  Output(detail::Declarer* owner, const char* name, const char* help, Tally tally = {})
      : port_(detail::makePort<T>(name, help)) {
    port_.tally = tally;
    declarationsOf(*owner).outputs.push_back(&port_);
  }

  /// A number that the module leaves out of some events on purpose. Without this, a missing `put` gives a warning.
  Output(detail::Declarer* owner, const char* name, const char* help, std::same_as<Optional> auto)
      : Output(owner, name, help) {
    port_.optional = true;
  }

  /// A table whose columns are known only at run time. It serves every input that has the same ones.
  Output(detail::Declarer* owner, const char* name, const char* help, const TableInfo& table)
    requires std::is_same_v<T, AnyTable>
      : Output(owner, name, help) {
    port_.table = &table;
  }

  /// Whether any module or output of the job takes it.
  bool consumed() const { return port_.consumed; }

 private:
  friend class Event;
  friend class Batch;
  friend class detail::SmallEvents;
  detail::Port port_;
};

}  // namespace pixreco
