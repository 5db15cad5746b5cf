#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixreco/framework/Module.h>

#include "CommandLine.h"
#include "base/Suggestion.h"
#include "graph/Registry.h"

namespace pixreco::command {
namespace {

using detail::ModuleType;
using Rows = std::vector<std::vector<std::string>>;

/// In aligned columns that are also a Markdown table, so that the reference page is this text.
void printTable(const Rows& rows) {
  if (rows.size() < 2) return;
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  widths.back() = rows.front().back().size();
  const auto printRow = [&](const std::vector<std::string>& row) {
    for (std::size_t i = 0; i < row.size(); ++i) fmt::print("| {:<{}} ", row[i], widths[i]);
    fmt::print("|\n");
  };
  printRow(rows.front());
  for (const std::size_t width : widths) fmt::print("|{:-<{}}", "", width + 2);
  fmt::print("|\n");
  for (const auto& row : std::span(rows).subspan(1)) printRow(row);
  fmt::print("\n");
}

std::string backends(const ModuleType& type) {
  if (type.produceOnGpu == nullptr) return "cpu";
  return type.produceOnHost == nullptr ? "cuda" : "cpu, cuda";
}

std::string typeOf(const detail::Port& port) { return port.type != nullptr ? detail::nameOf(*port.type) : "any table"; }

std::string allowedText(const detail::ParameterBase::Description& parameter) {
  const auto& [range, choices] = parameter.allowed;
  if (!choices.empty()) return fmt::to_string(fmt::join(choices, ", "));
  return range ? fmt::format("{}, {} to {}", parameter.kind, range->first, range->second) : parameter.kind;
}

void printModule(const ModuleType& type) {
  const auto module = type.create();
  const detail::Declarations& declared = declarationsOf(*module);
  fmt::print("## {}\n\n{}. Kind: {}.", type.name, type.description, detail::nameOf(type.kind));
  std::vector<std::string> needs, provides;
  for (const auto* slot : declared.conditions) {
    if (!slot->derive) needs.push_back(detail::nameOf(*slot->type) + (slot->optional ? " (optional)" : ""));
  }
  for (const auto* slot : declared.provided) provides.push_back(detail::nameOf(*slot->type));
  if (!needs.empty()) fmt::print(" Conditions: {}.", fmt::join(needs, ", "));
  if (!provides.empty()) fmt::print(" Provides: {}.", fmt::join(provides, ", "));
  if (!type.suffixes.empty()) fmt::print(" For paths that end in `{}`.", fmt::join(type.suffixes, "` or `"));
  fmt::print("\n\n");

  Rows inputs = {{"input", "type", "meaning"}}, outputs = {{"output", "type", "meaning"}};
  Rows parameters = {{"parameter", "values", "default", "meaning"}};
  for (const auto* port : declared.inputs) {
    inputs.push_back({port->name, typeOf(*port) + (port->optional ? " (optional)" : ""), port->help});
  }
  for (const auto* port : declared.outputs) outputs.push_back({port->name, typeOf(*port), port->help});
  for (const auto* slot : declared.parameters) {
    const auto& parameter = descriptionOf(*slot);
    parameters.push_back(
        {parameter.name, allowedText(parameter), parameter.defaultText.value_or("(required)"), parameter.help});
  }
  for (const Rows& table : {inputs, outputs, parameters}) printTable(table);
}

void printColumns(const TableInfo& table) {
  Rows rows = {{"column", "type", "unit", "meaning"}};
  for (const ColumnInfo& column : table.columns) {
    rows.push_back({column.name, nameOf(column.type), column.unit, column.meaning});
  }
  fmt::print("## Table {}\n\n", table.name);
  printTable(rows);
}

void printDetails(const std::vector<const ModuleType*>& types) {
  std::map<std::string, const TableInfo*> tables;
  for (const ModuleType* type : types) {
    printModule(*type);
    const auto module = type->create();
    for (const auto* output : declarationsOf(*module).outputs) {
      if (output->table != nullptr && !output->table->isNumber()) tables.emplace(output->table->name, output->table);
    }
  }
  for (const auto& [name, table] : tables) printColumns(*table);
}

}  // namespace

int modules(const Arguments& arguments) {
  CommandLine line(
      "modules [TYPE]\n\nLists the module types, or describes one. PIXRECO_PLUGIN_PATH adds plugins of your own.");
  line.addSwitch("all", "Describe every type");
  if (!line.parse(arguments)) return 0;

  std::vector<const ModuleType*> types;
  std::vector<std::string> names;
  detail::loadPlugins();
  for (const ModuleType* type : detail::allModuleTypes()) {
    names.emplace_back(type->name);
    if (line.argument().value_or(type->name) == type->name) types.push_back(type);
  }
  if (types.empty())
    throw ConfigurationError(detail::unknownName("type", line.argument().value_or(""), names) + detail::pluginHint);
  std::ranges::sort(types, {},
                    [](const ModuleType* type) { return std::pair(type->kind, std::string_view(type->name)); });

  if (line.argument() || line.value("all")) {
    printDetails(types);
    return 0;
  }
  Rows rows = {{"type", "kind", "back ends", "purpose"}};
  for (const ModuleType* type : types)
    rows.push_back({type->name, detail::nameOf(type->kind), backends(*type), type->description});
  printTable(rows);
  return 0;
}

}  // namespace pixreco::command
