// What a module's members tell the framework about themselves.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

class Conditions;
class JobInfo;

/// Marks an input or a condition that a module can do without, or a number that it does not always put.
constexpr struct Optional {
} optional;

/// Makes the closing summary count a table's rows: by the values of an integer column, or, with only a title, in all.
struct Tally {
  const char* column = nullptr;
  const char* title = nullptr;
};

namespace detail {

constexpr std::uint32_t unconnected = 0xFFFF'FFFF;

/// An input or an output.
struct Port {
  const char* name;
  const char* help;
  const std::type_info* type;  ///< null for an AnyTable
  const TableInfo* table;      ///< null if the product is no table
  bool optional = false;
  Tally tally = {};
  std::uint32_t product = unconnected;  ///< the index among the graph's products
  bool consumed = false;
  std::vector<std::uint32_t> columns = {};  ///< those that an input reads, by index; empty if it may read all
};

struct ConditionSlot {
  const std::type_info* type;
  bool optional = false;
  std::function<std::shared_ptr<const void>(const Conditions&)> derive = {};  ///< set if the module makes it
  std::uint32_t index = unconnected;
};

struct ProvidedSlot {
  const std::type_info* type;
  std::function<std::shared_ptr<const void>(const JobInfo&)> load;
};

/// How a State is saved and read back. Both functions are empty if its type cannot be saved.
struct StateSlot {
  std::function<std::string()> save;
  std::function<void(std::string_view saved)> add;
};

class HistogramBase;
class ParameterBase;

/// Everything that one module has declared.
struct Declarations {
  std::vector<Port*> inputs;
  std::vector<Port*> outputs;
  std::vector<ParameterBase*> parameters;
  std::vector<ConditionSlot*> conditions;
  std::vector<ProvidedSlot*> provided;
  std::vector<std::function<void(std::uint32_t streams)>> perStream;  ///< each makes a member's copies for the streams
  std::vector<StateSlot> states;
  std::vector<HistogramBase*> histograms;
  bool sumsFloatingPoint = false;  ///< a State is a float or a double
};

/// Members are known by their addresses, so neither they nor their owner may move.
struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

/// The base of a module. Its members add themselves to the declarations as they are constructed.
class Declarer : Immovable {
 public:
  friend Declarations& declarationsOf(Declarer& declarer) { return declarer.declarations_; }
  friend const Declarations& declarationsOf(const Declarer& declarer) { return declarer.declarations_; }

 private:
  Declarations declarations_;
};

}  // namespace detail
}  // namespace pixreco
