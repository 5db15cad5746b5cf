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

/// Marks an input or a condition that a module can do without.
constexpr struct Optional {
} optional;

/// Has the closing summary count a table's rows by the values of an integer column.
struct Tally {
  const char* column = nullptr;
  const char* title = nullptr;
};

namespace detail {

constexpr std::uint32_t unconnected = 0xFFFF'FFFF;

struct Port {
  const char* name;
  const char* help;
  const std::type_info* type;  ///< null for an AnyTable
  const TableInfo* table;      ///< null if the product is no table
  bool optional = false;
  Tally tally = {};
  std::uint32_t product = unconnected;
  bool consumed = false;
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

/// Both are empty if the state's type cannot be saved.
struct StateSlot {
  std::function<std::string()> save;
  std::function<void(std::string_view saved)> add;
};

class ParameterBase;

struct Declarations {
  std::vector<Port*> inputs, outputs;
  std::vector<ParameterBase*> parameters;
  std::vector<ConditionSlot*> conditions;
  std::vector<ProvidedSlot*> provided;
  std::vector<std::function<void(std::uint32_t streams)>> perStream;
  std::vector<StateSlot> states;
};

/// Members are known by their addresses, so neither they nor their owner may move.
struct Immovable {
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable& operator=(const Immovable&) = delete;
};

class Declarer : Immovable {
 public:
  friend Declarations& declarationsOf(Declarer& declarer) { return declarer.declarations_; }

 private:
  Declarations declarations_;
};

}  // namespace detail
}  // namespace pixreco
