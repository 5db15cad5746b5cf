#include <mutex>

#include <pixreco/framework/detail/StoredConditions.h>

#include "JobIdentity.h"
#include "Json.h"
#include "graph/ConditionsStore.h"

namespace pixreco::detail {
namespace {

struct Describer {
  const char* name;
  DescribeCondition describe;
};

/// One job may load a plugin while another starts.
struct Describers {
  std::mutex mutex;
  std::map<std::type_index, Describer> byType;
};

Describers& describers() {
  static Describers all;
  return all;
}

ConditionsOfRun conditionsOfRun(std::span<const ConditionsStore::Loaded> loaded, std::uint32_t run) {
  ConditionsOfRun conditions;
  for (const ConditionsStore::Loaded& condition : loaded) {
    if (condition.firstRun <= run && run <= condition.lastRun) conditions.byType[*condition.type] = condition.value;
  }
  return conditions;
}

}  // namespace

bool storeConditionInOutputs(const char* name, const std::type_info& type, DescribeCondition describe) noexcept {
  const std::scoped_lock lock(describers().mutex);
  describers().byType[type] = {name, describe};
  return true;
}

std::vector<StoredCondition> storedConditionsOf(const std::string& provenance) {
  std::vector<StoredCondition> all;
  if (provenance.empty()) return all;
  try {
    const Json json = Json::parse(provenance);
    for (const Json& entry : json.value(storedConditionsKey, Json::array()))
      all.push_back({entry.at("name"), entry.at("firstRun"), entry.at("lastRun"), entry.at("lines")});
  } catch (const Json::exception& error) {
    throw std::runtime_error(std::string("the stored conditions are damaged: ") + error.what());
  }
  return all;
}

void JobIdentity::storeConditions(const ConditionsStore& conditions) {
  const std::vector<ConditionsStore::Loaded> loaded = conditions.loaded();
  const std::scoped_lock lock(describers().mutex);
  Json job = Json::parse(json_);
  for (const ConditionsStore::Loaded& condition : loaded) {
    const auto found = describers().byType.find(*condition.type);
    if (found == describers().byType.end()) continue;
    const Describer& describer = found->second;
    job[storedConditionsKey].push_back({{"name", describer.name},
                                        {"firstRun", condition.firstRun},
                                        {"lastRun", condition.lastRun},
                                        {"lines", describer.describe(conditionsOfRun(loaded, condition.firstRun))}});
  }
  json_ = jsonText(job);
}

void JobIdentity::takeStoredConditions(const JobIdentity& other) {
  const Json theirs = Json::parse(other.json_);
  if (!theirs.contains(storedConditionsKey)) return;
  Json job = Json::parse(json_);
  job[storedConditionsKey] = theirs[storedConditionsKey];
  json_ = jsonText(job);
}

}  // namespace pixreco::detail
