#include "StoredJob.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "../Console.h"
#include "StoredSource.h"

namespace pixreco::command {
namespace {

using nlohmann::json;

/// The entries under `conditions`, which may be missing, one entry or a list.
json conditionsOf(const json& provenance) {
  const json written = provenance.at("configuration").value("conditions", json::array());
  if (written.is_null()) return json::array();
  return written.is_array() ? written : json::array({written});
}

}  // namespace

StoredJob::StoredJob(const std::string& path, bool hasData) {
  detail::loadPlugins();
  detail::registerModule<StoredSource>("StoredOutput", "Reads an output of any format");
  configuration_ = fmt::format("source: {{type: StoredOutput, path: {}}}\n", detail::quotedText(path));

  const detail::StoredOutput stored(path);
  const std::string& text = stored.metadata().provenance;
  if (text.empty()) return;  // Plain CSV files have none.
  const json provenance = json::parse(text);
  const bool hasAllFiles = hasData || provenance.at("conditions").empty();
  json conditions = json::array();
  for (const json& entry : conditionsOf(provenance)) {
    const bool isAtHand = hasAllFiles && detail::findModuleType(entry.at("type").get<std::string>()) != nullptr;
    conditions.push_back(isAtHand ? entry : withoutFiles(entry, text));
  }
  configuration_ += fmt::format("conditions: {}\n", conditions.dump());  // YAML takes JSON as it is.
}

/// An entry with the same field, and with the geometry that the output holds, if it does.
json StoredJob::withoutFiles(const json& entry, const std::string& /*provenance*/) {
  json replacement = {{"type", "UniformField"}};
  for (const char* key : {"field", "runs"}) {
    if (entry.contains(key)) replacement[key] = entry[key];
  }
  return replacement;
}

}  // namespace pixreco::command
