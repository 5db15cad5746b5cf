#include "Provenance.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/Checksum.h"
#include "base/Installation.h"

namespace pixreco {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::uint64_t fingerprintBytes = 64 << 10;  // of an input, which may be far too large to read twice
constexpr int maxDepth = 64;

std::string textOf(const Json& json) { return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json toJson(const Setting& setting) {
  Json json;
  if (setting.isMap()) {
    json = Json::object();
    for (const Setting& entry : setting.entries()) json[entry.key()] = toJson(entry);
  } else if (setting.isList()) {
    json = Json::array();
    for (const Setting& item : setting.items()) json.push_back(toJson(item));
  } else if (!setting.isNull()) {
    const auto text = setting.as<std::string>();
    json = Json::parse(text, nullptr, false);
    if (!(json.is_number() || json.is_boolean()) || json.dump() != text) json = text;
  }
  return json;
}

Json toJson(const std::vector<fs::path>& files, const char* checksumKey, std::uint64_t checkedBytes) {
  Json list = Json::array();
  for (const fs::path& file : files) {
    Json entry = {{"path", file.string()}};
    if (std::error_code error; fs::is_regular_file(file, error)) {
      entry["bytes"] = fs::file_size(file);
      entry[checksumKey] = detail::checksumOfFile(file, checkedBytes);
    }
    list.push_back(std::move(entry));
  }
  return list;
}

Json toJson(const StoredTable& table) {
  Json columns = Json::array();
  for (const ColumnInfo& column : table.info().columns) {
    columns.push_back(
        {{"name", column.name}, {"type", nameOf(column.type)}, {"unit", column.unit}, {"meaning", column.meaning}});
  }
  return {{"name", table.name()}, {"type", table.info().name}, {"columns", columns}};
}

ColumnType columnTypeNamed(const std::string& name) {
  for (int type = 0; type <= static_cast<int>(ColumnType::Double); ++type) {
    if (name == nameOf(static_cast<ColumnType>(type))) return static_cast<ColumnType>(type);
  }
  throw std::runtime_error(fmt::format("the provenance is damaged: there is no column type '{}'", name));
}

/// Names become parts of paths.
std::string plainName(const Json& json) {
  auto name = json.at("name").get<std::string>();
  if (name.empty() || name.find_first_of(std::string_view("/.\0", 3)) != std::string::npos)
    throw std::runtime_error(fmt::format("the provenance is damaged: '{}' is no name for a table or column", name));
  return name;
}

/// Calls `read` with the JSON, once its format version is known to be one of ours.
template <class Read>
auto reading(const std::string& provenance, const fs::path& file, Read read) {
  try {
    if (provenance.empty()) throw std::runtime_error("it has no provenance");
    const Json json = Json::parse(provenance, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > maxDepth) throw std::runtime_error("the provenance is damaged: it is nested too deep");
      return true;
    });
    if (const auto found = json.at("formatVersion").get<std::int64_t>(); found < 1 || found > outputFormatVersion) {
      throw std::runtime_error(fmt::format("it has format version {}, and pixreco {} reads only up to version {}",
                                           found, detail::version(), outputFormatVersion));
    }
    return read(json);
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{}: the provenance is damaged: {}", file.string(), error.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

/// All that decides a job's results, as a flat object.
nlohmann::json essence(const std::string& job) {
  nlohmann::json all = nlohmann::json::parse(job).flatten(), kept;
  for (const auto& [pointer, value] : all.items()) {
    const std::string& key = pointer;
    const auto isOption = [&](const char* name) {
      return key.starts_with(std::string("/configuration/options/") + name);
    };
    const bool isPath =
        key.ends_with("/path") && (!key.starts_with("/configuration/") || key == "/configuration/outputs/path");
    const bool choosesEvents = (isOption("skipEvents") && value != 0) || isOption("pickEvents");
    if (value.is_null() || isPath || key.starts_with("/configuration/plugins") || (isOption("") && !choosesEvents))
      continue;
    kept[key] = value;
  }
  return kept;
}

}  // namespace

std::vector<StoredTable> OutputMetadata::readProvenance(const fs::path& file) {
  return reading(provenance, file, [&](const Json& json) {
    complete = json.at("complete");
    std::vector<StoredTable> tables;
    for (const Json& table : json.at("tables")) {
      std::vector<StoredTable::Column> columns;
      for (const Json& column : table.at("columns"))
        columns.push_back(
            {plainName(column), columnTypeNamed(column.at("type")), column.at("unit"), column.at("meaning")});
      tables.emplace_back(plainName(table), table.at("type"), std::move(columns));
    }
    return tables;
  });
}

namespace detail {

Provenance::Provenance(const Configuration& configuration, const Files& files, const std::vector<StoredTable>& tables) {
  Json job = {{"pixrecoVersion", version()},
              {"configuration", toJson(configuration.root())},
              {"inputs", toJson(files.inputs, "sha256OfFirst64KiB", fingerprintBytes)},
              {"conditions", toJson(files.conditions, "sha256", UINT64_MAX)},
              {"tables", Json::array()}};
  for (std::size_t i = 0; i < files.inputs.size(); ++i) {
    if (std::ranges::count(files.incomplete, files.inputs[i]) > 0) job["inputs"][i]["complete"] = false;
  }
  for (const char* applied : {"include", "remove"}) job["configuration"].erase(applied);
  for (const StoredTable& table : tables) job["tables"].push_back(toJson(table));
  job_ = textOf(job);
}

Provenance::Provenance(const OutputMetadata& metadata, const fs::path& path) {
  reading(metadata.provenance, path, [&](const Json& json) {
    Json job;
    for (const char* key : {"pixrecoVersion", "configuration", "inputs", "conditions", "tables"})
      job[key] = json.at(key);
    job_ = textOf(job);
    const Json& covers = json.at("covers");
    shard = {covers.at("shard"), covers.at("shards")};
    if (shard.index >= shard.count || shard.count > Shard::maxCount)
      throw std::runtime_error(fmt::format("the provenance is damaged: there is no shard {}", shard.text()));
    rollover = covers.at("rollover");
    first = covers.at("first");
    end = {covers.at("end"), covers.at("finished"), json.at("stateSha256") == checksumOf(metadata.state)};
    complete = json.at("complete");
    for (const Json& event : json.at("skipped"))
      skipped.push_back(
          {{event.at("run"), event.at("luminosityBlock"), event.at("event")}, event.at("position"), event.at("error")});
    if (!end.resumable && !json.at("stateSha256").is_null())
      throw std::runtime_error("the analysers' saved state is missing or damaged");
  });
}

OutputMetadata Provenance::metadata(std::string state) const {
  Json json = {{"formatVersion", outputFormatVersion}, {"complete", complete}};
  json.update(Json::parse(job_));
  json["covers"] = {{"shard", shard.index}, {"shards", shard.count}, {"rollover", rollover},
                    {"first", first},       {"end", end.position},   {"finished", end.finished}};
  json["skipped"] = Json::array();
  for (const auto& [id, position, error] : skipped) {
    json["skipped"].push_back({{"run", id.run},
                               {"luminosityBlock", id.luminosityBlock},
                               {"event", id.event},
                               {"position", position},
                               {"error", error}});
  }
  if (!end.resumable) state.clear();
  json["stateSha256"] = end.resumable ? Json(checksumOf(state)) : Json();
  return {textOf(json), std::move(state), complete};
}

void Provenance::coverAll() {
  Json job = Json::parse(job_);
  if (Json& configuration = job["configuration"];
      configuration.contains("options") && configuration["options"].is_object()) {
    for (const char* key : {"shard", "rollover"}) configuration["options"].erase(key);
  }
  job_ = textOf(job);
  shard = {};
  first = rollover = 0;
}

std::optional<std::string> Provenance::difference(const Provenance& other) const {
  const nlohmann::json mine = essence(job_), theirs = essence(other.job_);
  for (const nlohmann::json* side : {&mine, &theirs}) {
    for (const auto& item : side->items()) {
      const auto valueIn = [&](const nlohmann::json& job) {
        return job.contains(item.key()) ? job[item.key()].dump() : "not set";
      };
      if (valueIn(mine) == valueIn(theirs)) continue;
      std::string key = item.key().substr(1);
      std::ranges::replace(key, '/', '.');
      return fmt::format("{} is {} in the one and {} in the other", key, valueIn(mine), valueIn(theirs));
    }
  }
  return std::nullopt;
}

}  // namespace detail
}  // namespace pixreco
