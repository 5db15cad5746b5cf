// The part of the graph that the configuration's `outputs` describes.
#include <fmt/format.h>

#include <pixreco/framework/OutputFormat.h>
#include <pixreco/framework/detail/Warning.h>

#include "FormatChoice.h"
#include "Graph.h"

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

}  // namespace

void Graph::chooseFormat(const Setting& outputs, const Options& options) {
  std::vector<std::string> keys = {"tables", "path", "when"};
  const Setting* path = *options.output ? &settingOf(options.output) : outputs.find("path");
  const ModuleType* type = nullptr;
  if (path != nullptr) {
    if (outputs.find("tables") == nullptr) path->fail("the configuration has no outputs.tables");
    outputPath_ = withDefaultSuffix(path->as<std::string>());
    try {
      type = &formatFor(outputPath_);
    } catch (const ConfigurationError& error) {
      path->fail(error.what());
    }
  }
  allowKeysOfOtherFormats(outputs, type, keys);
  if (type == nullptr) return outputs.allowOnly(keys);
  configureAll(*format_.emplace("outputs", *type, outputs, type->create()).module, outputs, keys);
  outputsType_.name = type->name;
}

void Graph::addOutputs(const Setting& outputs, bool wanted) {
  // Even if nothing takes the tables, a mistake should show now.
  const auto gatherer = std::make_shared<Outputs>();
  Node node("outputs", outputsType_, outputs, gatherer);
  connect(node);
  const Setting* tables = outputs.find("tables");
  for (const Setting& entry : tables != nullptr ? tables->entries() : std::span<const Setting>()) {
    checkName(entry);
    if (entry.key() == "events") entry.fail("this name is reserved for the events' ids");
    gatherer->add(entry.key(), *products_[resolve(entry, makePort<AnyTable>("", ""))].port);
  }
  if (!wanted && !format_) return;
  outputs_ = gatherer;
  nodes_.push_back(std::move(node));
}

}  // namespace pixreco::detail
