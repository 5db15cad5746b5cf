#include "StoredJob.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include <pixreco/framework/detail/StoredConditions.h>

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

bool hasKnownType(const json& entry) { return detail::findModuleType(entry.at("type").get<std::string>()) != nullptr; }

/// An entry's `runs` is one run or [first, last]. Without it, the entry is for all runs.
json firstRunOf(const json& entry) {
  const json runs = entry.value("runs", json(0));
  return runs.is_array() ? runs.front() : runs;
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
  json entries = conditionsOf(provenance);
  const bool hasAllFiles = hasData || provenance.at("conditions").empty();
  const bool hasAllTypes = std::all_of(entries.begin(), entries.end(), hasKnownType);
  if (!hasAllFiles || !hasAllTypes) entries = conditionsInOutput(entries, text);
  configuration_ += fmt::format("conditions: {}\n", entries.dump());  // YAML takes JSON as it is.
}

/// One entry for each range of runs, with the first job's field, and with the geometry and the beam spot if the output
/// holds them.
json StoredJob::conditionsInOutput(const json& entries, const std::string& provenance) {
  std::map<json, json> byFirstRun;
  for (const json& entry : entries) {
    json& replacement = byFirstRun[firstRunOf(entry)];
    replacement["type"] = "UniformField";
    for (const char* key : {"field", "runs"}) {
      if (entry.contains(key)) replacement[key] = entry[key];
    }
  }

  const std::vector<detail::StoredCondition> stored = detail::storedConditionsOf(provenance);
  for (const detail::StoredCondition& geometry : stored) {
    const auto range = byFirstRun.find(geometry.firstRun);
    if (geometry.name != "geometry" || range == byFirstRun.end()) continue;
    json& replacement = range->second;
    replacement["type"] = "GeometryFile";
    replacement["file"] = writeTemporaryFile(geometry.lines);
    for (const detail::StoredCondition& beamSpot : stored) {
      if (beamSpot.name == "beamSpot" && beamSpot.firstRun == geometry.firstRun)
        replacement["beamSpotFile"] = writeTemporaryFile(beamSpot.lines);
    }
  }

  json replacements = json::array();
  for (const auto& [firstRun, replacement] : byFirstRun) replacements.push_back(replacement);
  return replacements;
}

/// Returns a path to the file.
std::string StoredJob::writeTemporaryFile(const std::vector<std::string>& lines) {
  const std::string text = fmt::format("{}\n", fmt::join(lines, "\n"));
  detail::ScratchFile& file = files_.emplace_back();
  file.append(std::as_bytes(std::span(text)));
  return file.path();
}

}  // namespace pixreco::command
