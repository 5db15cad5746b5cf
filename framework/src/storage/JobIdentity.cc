// Builds the record of a job. JobDifference.cc compares two.
#include "JobIdentity.h"

#include <map>
#include <set>

#include "Json.h"
#include "base/Checksum.h"
#include "base/Installation.h"
#include "base/LinkedLibraries.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

/// A number or a boolean is stored as one only if that keeps its spelling.
Json scalarJson(const std::string& text) {
  const Json parsed = Json::parse(text, nullptr, false);
  const bool keepsItsSpelling = (parsed.is_number() || parsed.is_boolean()) && parsed.dump() == text;
  return keepsItsSpelling ? parsed : Json(text);
}

Json settingJson(const Setting& setting) {
  Json json;
  if (setting.isMap()) {
    json = Json::object();
    for (const Setting& entry : setting.entries()) json[entry.key()] = settingJson(entry);
  } else if (setting.isList()) {
    json = Json::array();
    for (const Setting& item : setting.items()) json.push_back(settingJson(item));
  } else if (!setting.isNull()) {
    json = scalarJson(setting.as<std::string>());
  }
  return json;
}

Json fileJson(const fs::path& file, const char* checksumKey, std::uint64_t checkedBytes) {
  Json entry = {{"path", file.string()}};
  std::error_code missing;
  if (fs::is_regular_file(file, missing)) {
    entry["bytes"] = fs::file_size(file);
    entry[checksumKey] = checksumOfFile(file, checkedBytes);
  }
  return entry;
}

Json filesJson(const std::vector<fs::path>& files, const char* checksumKey, std::uint64_t checkedBytes) {
  std::map<std::string, Json> known;  // A file that is listed many times is read once.
  Json list = Json::array();
  for (const fs::path& file : files) {
    if (!known.contains(file)) known[file] = fileJson(file, checksumKey, checkedBytes);
    list.push_back(known[file]);
  }
  return list;
}

Json wholeFilesJson(const std::vector<fs::path>& files) { return filesJson(files, "sha256", UINT64_MAX); }

/// An input may be far too large to read twice, so only its start is checked.
Json inputsJson(const JobInputs& inputs) {
  constexpr std::uint64_t checkedBytes = 64 << 10;
  std::vector<fs::path> files = inputs.ofSource;
  files.insert(files.end(), inputs.ofModules.begin(), inputs.ofModules.end());
  Json list = filesJson(files, "sha256OfFirst64KiB", checkedBytes);
  const std::set<fs::path> incomplete(inputs.incomplete.begin(), inputs.incomplete.end());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (incomplete.contains(files[i])) list[i]["complete"] = false;
  }
  return list;
}

Json tableJson(const StoredTable& table) {
  Json columns = Json::array();
  for (const ColumnInfo& column : table.info().columns) {
    columns.push_back(
        {{"name", column.name}, {"type", nameOf(column.type)}, {"unit", column.unit}, {"meaning", column.meaning}});
  }
  return {{"name", table.name()}, {"type", table.info().name}, {"columns", columns}};
}

/// A module's settings as they are in force: with every default, and with the full names of the products it takes.
Json resolvedModule(const Node& node, const Graph& graph) {
  Json json = {{"type", node.type->name}};
  for (const ParameterBase* parameter : node.declared().parameters)
    json[descriptionOf(*parameter).name] = resolvedValueOf(*parameter);
  std::map<std::string, std::vector<std::string>> products;  // Several inputs may share a name.
  for (const Port* input : node.declared().inputs) {
    if (input->product != unconnected) products[input->name].push_back(graph.products()[input->product].name);
  }
  for (const auto& [input, names] : products) json[input] = names;
  if (node.gated()) json["when"] = graph.products()[node.gate.product].name;
  return json;
}

/// The modules, with the source first. The outputs are no part of them.
std::vector<const Node*> modulesOf(const Graph& graph) {
  std::vector<const Node*> modules;
  for (const Node* node : graph.nodes()) {
    if (dynamic_cast<const Outputs*>(node->module.get()) == nullptr) modules.push_back(node);
  }
  return modules;
}

/// It has the layout of a configuration.
Json resolvedConfiguration(const Graph& graph, const Options& options) {
  Json json;
  for (const Node* node : modulesOf(graph)) {
    Json& entry = node->type->kind == Kind::Source ? json["source"] : json["modules"][node->label];
    entry = resolvedModule(*node, graph);
  }
  for (const Node& node : graph.conditionsSources()) {
    Json entry = resolvedModule(node, graph);
    if (const Setting* runs = node.settings->find("runs")) entry["runs"] = settingJson(*runs);
    json["conditions"].push_back(std::move(entry));
  }
  // Only these options decide which event has which position.
  json["options"]["skipEvents"] = *options.skipEvents;
  json["options"]["pickEvents"] = toText(*options.pickEvents);
  return json;
}

/// For each type of module in the job, one checksum of the libraries that have its code.
Json pluginChecksums(const Graph& graph) {
  std::vector<const Node*> nodes = modulesOf(graph);
  for (const Node& node : graph.conditionsSources()) nodes.push_back(&node);
  std::map<fs::path, std::string> byLibrary;
  Json byType = Json::object();
  for (const Node* node : nodes) {
    const fs::path plugin = libraryOf(*node->type);
    if (plugin.empty()) continue;
    std::string checksums;
    for (const fs::path& library : withItsOwnLibraries(plugin)) {
      if (!byLibrary.contains(library)) byLibrary[library] = checksumOfFile(library);
      checksums += byLibrary[library];
    }
    byType[node->type->name] = checksumOf(checksums);
  }
  return byType;
}

}  // namespace

JobIdentity::JobIdentity(const Configuration& configuration, const Graph& graph, const Options& options,
                         const JobInputs& inputs) {
  Json written = settingJson(configuration.root());
  for (const char* applied : {"include", "remove"}) written.erase(applied);
  const Json resolved = {{"configuration", resolvedConfiguration(graph, options)},
                         {"plugins", pluginChecksums(graph)},
                         {"moduleFiles", wholeFilesJson(inputs.ofModules)}};
  json_ = jsonText({{"pixrecoVersion", version()},
                    {"configuration", written},
                    {"inputs", inputsJson(inputs)},
                    {"conditions", wholeFilesJson(inputs.ofConditions)},
                    {"tables", Json::array()},
                    {"resolved", resolved}});
}

JobIdentity JobIdentity::withOutput(const Outputs& output) const {
  Json job = Json::parse(json_);
  Json resolved = {{"tables", Json::object()}};
  for (std::size_t i = 0; i < output.tables().size(); ++i) {
    job["tables"].push_back(tableJson(output.tables()[i]));
    resolved["tables"][output.tables()[i].name()] = output.productNames()[i];
  }
  if (!output.filterName.empty()) resolved["when"] = output.filterName;
  job["resolved"]["configuration"]["outputs"] = resolved;
  return JobIdentity(jsonText(job));
}

bool JobIdentity::isResolved() const { return Json::parse(json_).contains("resolved"); }

void JobIdentity::forgetResolved() {
  Json job = Json::parse(json_);
  job.erase("resolved");
  json_ = jsonText(job);
}

void JobIdentity::forgetOption(const char* key) {
  Json job = Json::parse(json_);
  Json& configuration = job["configuration"];
  if (configuration.contains("options") && configuration["options"].is_object()) configuration["options"].erase(key);
  json_ = jsonText(job);
}

}  // namespace pixreco::detail
