#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include <pixreco/framework/Module.h>

#include "CommandLine.h"
#include "base/Suggestion.h"
#include "graph/Node.h"
#include "graph/Registry.h"

namespace pixreco::command {
namespace {

using detail::ModuleType;
using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

std::vector<std::size_t> columnWidths(const Rows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  // The last column has long texts, and padding it would make every line wrap.
  widths.back() = rows.front().back().size();
  return widths;
}

void printRow(const Row& row, const std::vector<std::size_t>& widths) {
  for (std::size_t i = 0; i < row.size(); ++i) fmt::print("| {:<{}} ", row[i], widths[i]);
  fmt::print("|\n");
}

/// Prints aligned columns, which are also a Markdown table, so that this text can serve as the reference page. The
/// first row is the heading. If there is no other, nothing is printed.
void printTable(const Rows& rows) {
  if (rows.size() < 2) return;
  const std::vector<std::size_t> widths = columnWidths(rows);
  printRow(rows.front(), widths);
  for (const std::size_t width : widths) fmt::print("|{}", std::string(width + 2, '-'));
  fmt::print("|\n");
  for (std::size_t i = 1; i < rows.size(); ++i) printRow(rows[i], widths);
  fmt::print("\n");
}

std::string backendsOf(const ModuleType& type) {
  if (!detail::hasCodeForGpu(type)) return "cpu";
  const bool onlyOnGpu = type.produceOnGpu != nullptr && type.produceOnHost == nullptr;
  return onlyOnGpu ? "cuda" : "cpu, cuda";
}

std::string typeOf(const detail::Port& port) { return port.type != nullptr ? detail::nameOf(*port.type) : "any table"; }

const char* optionalNote(bool isOptional) { return isOptional ? " (optional)" : ""; }

std::string allowedText(const detail::ParameterBase::Description& parameter) {
  const auto& [range, choices] = parameter.allowed;
  if (!choices.empty()) return fmt::to_string(fmt::join(choices, ", "));
  if (range) return fmt::format("{}, {} to {}", parameter.kind, range->first, range->second);
  return parameter.kind;
}

void printIntroduction(const ModuleType& type, const detail::Declarations& declared) {
  std::vector<std::string> needed;
  for (const auto* condition : declared.conditions) {
    // A condition that the module derives for itself is no concern of the configuration.
    if (!condition->derive) needed.push_back(detail::nameOf(*condition->type) + optionalNote(condition->optional));
  }
  std::vector<std::string> provided;
  for (const auto* condition : declared.provided) provided.push_back(detail::nameOf(*condition->type));

  fmt::print("## {}\n\n{}. Kind: {}.", type.name, type.description, detail::nameOf(type.kind));
  if (!needed.empty()) fmt::print(" Conditions: {}.", fmt::join(needed, ", "));
  if (!provided.empty()) fmt::print(" Provides: {}.", fmt::join(provided, ", "));
  if (!type.suffixes.empty()) fmt::print(" For paths that end in `{}`.", fmt::join(type.suffixes, "` or `"));
  fmt::print("\n\n");
}

void printPorts(const detail::Declarations& declared) {
  Rows inputs = {{"input", "type", "meaning"}};
  for (const auto* port : declared.inputs)
    inputs.push_back({port->name, typeOf(*port) + optionalNote(port->optional), port->help});
  printTable(inputs);

  Rows outputs = {{"output", "type", "meaning"}};
  for (const auto* port : declared.outputs) outputs.push_back({port->name, typeOf(*port), port->help});
  printTable(outputs);
}

void printParameters(const detail::Declarations& declared) {
  Rows rows = {{"parameter", "values", "default", "meaning"}};
  for (const auto* slot : declared.parameters) {
    const auto& parameter = descriptionOf(*slot);
    const std::string defaultText = parameter.defaultText.value_or("(required)");
    rows.push_back({parameter.name, allowedText(parameter), defaultText, parameter.help});
  }
  printTable(rows);
}

void printColumns(const TableInfo& table) {
  Rows rows = {{"column", "type", "unit", "meaning"}};
  for (const ColumnInfo& column : table.columns) {
    rows.push_back({column.name, nameOf(column.type), column.unit, column.meaning});
  }
  fmt::print("## Table {}\n\n", table.name);
  printTable(rows);
}

/// Describes each module, and then each table that one of them makes.
void printDetails(const std::vector<const ModuleType*>& types) {
  std::map<std::string, const TableInfo*> tables;
  for (const ModuleType* type : types) {
    // A module declares its members when it is constructed.
    const auto module = type->create();
    const detail::Declarations& declared = declarationsOf(*module);
    printIntroduction(*type, declared);
    printPorts(declared);
    printParameters(declared);
    for (const auto* output : declared.outputs) {
      if (output->table != nullptr && !output->table->isNumber()) tables.emplace(output->table->name, output->table);
    }
  }
  for (const auto& [name, table] : tables) printColumns(*table);
}

void printList(const std::vector<const ModuleType*>& types) {
  Rows rows = {{"type", "kind", "back ends", "purpose"}};
  for (const ModuleType* type : types)
    rows.push_back({type->name, detail::nameOf(type->kind), backendsOf(*type), type->description});
  printTable(rows);
}

std::vector<const ModuleType*> typesByKindAndName() {
  std::vector<const ModuleType*> types = detail::allModuleTypes();
  std::ranges::sort(types, {},
                    [](const ModuleType* type) { return std::pair(type->kind, std::string_view(type->name)); });
  return types;
}

const ModuleType* typeNamed(const std::string& name) {
  const ModuleType* found = detail::findModuleType(name);
  if (found != nullptr) return found;
  std::vector<std::string> known;
  for (const ModuleType* type : detail::allModuleTypes()) known.emplace_back(type->name);
  throw ConfigurationError(detail::unknownName("type", name, known) + detail::pluginHint);
}

}  // namespace

int modules(const Arguments& arguments) {
  CommandLine line(
      "modules [TYPE]\n\nLists the module types, or describes one. PIXRECO_PLUGIN_PATH adds plugins of your own.");
  line.addSwitch("all", "Describe every type");
  if (!line.parse(arguments)) return 0;

  detail::loadPlugins();
  if (line.argument()) {
    printDetails({typeNamed(*line.argument())});
  } else if (line.value("all")) {
    printDetails(typesByKindAndName());
  } else {
    printList(typesByKindAndName());
  }
  return 0;
}

}  // namespace pixreco::command
