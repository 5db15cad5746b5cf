#include "Provenance.h"

#include <fmt/format.h>

#include "Json.h"
#include "base/Checksum.h"
#include "base/Installation.h"

namespace pixreco {
namespace {

namespace fs = std::filesystem;
using detail::Json;

std::runtime_error damaged(std::string_view cause) {
  return std::runtime_error(fmt::format("the provenance is damaged: {}", cause));
}

/// Copying and printing JSON are recursive, so a damaged file could overflow the stack. The parser's own callback would
/// not do for this check, since with one it takes quadratic time for a long list.
void checkDepth(const nlohmann::json& json, int depth) {
  constexpr int maxDepth = 64;
  if (depth > maxDepth) throw damaged("it is nested too deep");
  if (!json.is_structured()) return;
  for (const nlohmann::json& child : json) checkDepth(child, depth + 1);
}

/// Throws unless the format version is one that this release reads.
Json parseProvenance(const std::string& text) {
  if (text.empty()) throw std::runtime_error("it has no provenance");
  checkDepth(nlohmann::json::parse(text), 0);  // Unlike our ordered Json, this kind copies nothing while it is parsed.
  Json json = Json::parse(text);
  const auto found = json.at("formatVersion").get<std::int64_t>();
  if (found < 1 || found > outputFormatVersion) {
    throw std::runtime_error(fmt::format("it has format version {}, and pixreco {} reads only up to version {}", found,
                                         detail::version(), outputFormatVersion));
  }
  return json;
}

/// Gives what `read` gives, and puts the file's name in front of any error.
template <class Read>
auto namingTheFile(const fs::path& file, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), damaged(error.what()).what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

/// The names of tables and columns become parts of paths, so they must not lead elsewhere.
std::string plainName(const Json& json) {
  auto name = json.at("name").get<std::string>();
  if (name.empty() || name.find_first_of(std::string_view("/.\0", 3)) != std::string::npos)
    throw damaged(fmt::format("'{}' is no name for a table or column", name));
  return name;
}

StoredTable::Column readColumn(const Json& json) {
  const auto typeName = json.at("type").get<std::string>();
  const std::optional<ColumnType> type = findColumnType(typeName);
  if (!type) throw damaged(fmt::format("there is no column type '{}'", typeName));
  return {plainName(json), *type, json.at("unit"), json.at("meaning")};
}

StoredTable readTable(const Json& json) {
  std::vector<StoredTable::Column> columns;
  for (const Json& column : json.at("columns")) columns.push_back(readColumn(column));
  return {plainName(json), json.at("type"), std::move(columns)};
}

detail::JobIdentity readIdentity(const Json& json) {
  Json job;
  for (const char* key : {"pixrecoVersion", "configuration", "inputs", "conditions", "tables"}) job[key] = json.at(key);
  for (const char* key : {"resolved", detail::storedConditionsKey}) {
    if (json.contains(key)) job[key] = json[key];
  }
  return detail::JobIdentity(detail::jsonText(job));
}

detail::Coverage readCoverage(const Json& json, const std::string& state) {
  const Json& range = json.at("covers");
  detail::Coverage covers;
  covers.shard = {range.at("shard"), range.at("shards")};
  if (covers.shard.index >= covers.shard.count || covers.shard.count > detail::Shard::maxCount)
    throw damaged(fmt::format("there is no shard {}", covers.shard.text()));
  covers.rollover = range.at("rollover");
  covers.first = range.at("first");
  covers.end.position = range.at("end");
  covers.end.finished = range.at("finished");
  covers.end.resumable = !json.at("stateSha256").is_null();
  if (covers.end.resumable && json.at("stateSha256") != detail::checksumOf(state))
    throw std::runtime_error("the analysers' saved state is missing or damaged");
  covers.complete = json.at("complete");
  for (const Json& event : json.at("skipped")) {
    const EventId id{event.at("run"), event.at("luminosityBlock"), event.at("event")};
    covers.skipped.push_back({id, event.at("position"), event.at("error")});
  }
  return covers;
}

}  // namespace

std::vector<StoredTable> OutputMetadata::readProvenance(const fs::path& file) {
  return namingTheFile(file, [&] {
    const Json json = parseProvenance(provenance);
    complete = json.at("complete");
    std::vector<StoredTable> tables;
    for (const Json& table : json.at("tables")) tables.push_back(readTable(table));
    return tables;
  });
}

namespace detail {

Provenance Provenance::read(const OutputMetadata& metadata, const fs::path& path) {
  return namingTheFile(path, [&] {
    const Json json = parseProvenance(metadata.provenance);
    return Provenance{readIdentity(json), readCoverage(json, metadata.state)};
  });
}

OutputMetadata Provenance::metadata(const HistogramSet& histograms, std::string_view state) const {
  OutputMetadata metadata;
  metadata.complete = covers.complete;
  metadata.histograms = histograms;
  metadata.state = saveHistograms(histograms);
  if (covers.end.resumable) metadata.state += state;

  Json json = {{"formatVersion", outputFormatVersion}, {"complete", covers.complete}};
  json.update(Json::parse(job.json()));
  json["covers"] = {{"shard", covers.shard.index}, {"shards", covers.shard.count}, {"rollover", covers.rollover},
                    {"first", covers.first},       {"end", covers.end.position},   {"finished", covers.end.finished}};
  json["skipped"] = Json::array();
  for (const auto& [id, position, error] : covers.skipped) {
    json["skipped"].push_back({{"run", id.run},
                               {"luminosityBlock", id.luminosityBlock},
                               {"event", id.event},
                               {"position", position},
                               {"error", error}});
  }
  json["stateSha256"] = covers.end.resumable ? Json(checksumOf(metadata.state)) : Json();
  // The stored conditions are long, so they go last, where they do not hide the rest from a reader.
  if (json.contains(storedConditionsKey)) {
    Json conditions = std::move(json[storedConditionsKey]);
    json.erase(storedConditionsKey);
    json[storedConditionsKey] = std::move(conditions);
  }
  metadata.provenance = jsonText(json);
  return metadata;
}

HistogramSet histogramsOf(const OutputMetadata& metadata, const fs::path& path) {
  return namingTheFile(path, [&] { return loadHistograms(metadata.state); });
}

}  // namespace detail
}  // namespace pixreco
