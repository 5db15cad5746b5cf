// The part of the graph that the configuration's `outputs` describes.
#include <fmt/format.h>

#include <pixreco/framework/OutputFormat.h>
#include <pixreco/framework/detail/Warning.h>

#include "FormatChoice.h"
#include "Graph.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

/// One configuration serves every format, so the keys of the others are no mistake. Their plugins are loaded only for
/// a key that the chosen format, which may be null, does not know.
void allowKeysOfOtherFormats(const Setting& outputs, const ModuleType* chosen, std::vector<std::string>& allowed) {
  const std::vector<std::string> own = chosen != nullptr ? keysOf(*chosen) : std::vector<std::string>();
  for (const Setting& entry : outputs.entries()) {
    if (std::ranges::count(allowed, entry.key()) > 0 || std::ranges::count(own, entry.key()) > 0) continue;
    if (findFormatWithKey(entry.key()) != nullptr) {
      allowed.push_back(entry.key());
      if (chosen != nullptr) {
        warnOnce(fmt::format("outputs.{} has no effect: {} has no such parameter", entry.key(), chosen->name));
      }
      continue;
    }
    // The key is a mistake. The error should suggest the nearest key of any format.
    for (const ModuleType* other : allModuleTypes()) {
      if (other->kind != Kind::Format || other == chosen) continue;
      for (const std::string& key : keysOf(*other)) allowed.push_back(key);
    }
    return;
  }
}

std::span<const Setting> entriesUnder(const Setting& settings, std::string_view key) {
  const Setting* map = settings.find(key);
  return map != nullptr ? map->entries() : std::span<const Setting>();
}

const ModuleType& formatAt(const Setting& pathSetting, const std::string& path) {
  try {
    return formatFor(path);
  } catch (const ConfigurationError& error) {
    pathSetting.fail(error.what());
  }
}

/// Sets the output's path and format, if there is a path, and checks its keys.
void configureOutput(Outputs& output, const Setting* pathSetting) {
  std::vector<std::string> keys = {"tables", "path", "when"};
  if (output.isMain()) keys.emplace_back("extra");
  if (pathSetting == nullptr) {
    allowKeysOfOtherFormats(output.settings(), nullptr, keys);
    output.settings().allowOnly(keys);
    return;
  }
  const std::string path = withDefaultSuffix(pathSetting->as<std::string>());
  const ModuleType& format = formatAt(*pathSetting, path);
  allowKeysOfOtherFormats(output.settings(), &format, keys);
  configureAll(output.storeAt(path, format), output.settings(), keys);
}

/// The indices of the columns that a list names, in rising order.
std::vector<std::uint32_t> pickColumns(const Setting& list, const StoredTable& table) {
  std::vector<std::string> names;
  for (const ColumnInfo& column : table.info().columns) names.emplace_back(column.name);
  std::vector<std::uint32_t> indices;
  for (const Setting& item : list.items()) {
    const auto name = item.as<std::string>();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) item.fail(unknownName("column", name, names));
    const auto index = static_cast<std::uint32_t>(found - names.begin());
    if (std::ranges::count(indices, index) > 0) item.fail(fmt::format("the column '{}' is listed twice", name));
    indices.push_back(index);
  }
  if (indices.empty()) list.fail("name at least one column, or leave this key out to store all");
  std::ranges::sort(indices);
  return indices;
}

}  // namespace

void Graph::createOutputs(const Setting& outputs, const Options& options) {
  const auto declaresHistograms = [](const Node& node) { return !node.declared().histograms.empty(); };
  const bool hasHistograms = std::ranges::any_of(nodes_, declaresHistograms);
  const auto addOutput = [&](const std::string& name, const Setting& settings, const Setting* path) {
    outputs_.push_back(std::make_shared<Outputs>(name, settings));
    Outputs& output = *outputs_.back();
    if (path != nullptr && settings.find("tables") == nullptr && !hasHistograms)
      path->fail(fmt::format("the configuration has no {}.tables", output.label()));
    configureOutput(output, path);
  };

  addOutput("", outputs, *options.output ? &settingOf(options.output) : outputs.find("path"));
  for (const Setting& extra : entriesUnder(outputs, "extra")) {
    checkName(extra);
    addOutput(extra.key(), extra, &extra.at("path"));
  }
}

void Graph::connectOutputs(bool wanted) {
  const auto isUsed = [&](const std::shared_ptr<Outputs>& output) { return wanted || output->format() != nullptr; };
  // An output that nothing takes is checked all the same, so that a mistake in it shows now.
  for (const std::shared_ptr<Outputs>& output : outputs_) {
    Node node(output->label(), output->nodeType(), output->settings(), output);
    connect(node);
    if (node.gated()) output->filterName = products_[node.gate.product].name;
    for (const Setting& entry : entriesUnder(output->settings(), "tables")) addTable(*output, entry);
    if (isUsed(output)) nodes_.push_back(std::move(node));
  }
  std::erase_if(outputs_, std::not_fn(isUsed));
}

/// The entry is `NAME: PRODUCT`, or `NAME: {from: PRODUCT, columns: [...]}`.
void Graph::addTable(Outputs& output, const Setting& entry) const {
  checkName(entry);
  if (entry.key() == "events") entry.fail("this name is reserved for the events' ids");
  if (entry.isMap()) entry.allowOnly({"from", "columns"});
  const Setting& reference = entry.isMap() ? entry.at("from") : entry;
  const Product& product = products_[resolve(reference, reference.as<std::string>(), makePort<AnyTable>("", ""))];

  std::vector<std::uint32_t> columns;
  const Setting* picked = entry.isMap() ? entry.find("columns") : nullptr;
  if (picked != nullptr) columns = pickColumns(*picked, storedTableOf(entry.key(), *product.port));
  output.add(entry.key(), product.name, *product.port, std::move(columns));
}

}  // namespace pixreco::detail
