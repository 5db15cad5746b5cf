// Compares the records of two jobs.
#include <fmt/format.h>

#include <map>

#include "JobIdentity.h"
#include "Json.h"

namespace pixreco::detail {
namespace {

/// The values in a record as text, each under the keys that lead to it, such as conditions.0.sha256.
using Facts = std::map<std::string, std::string>;

/// An empty list or map is a value too, since it need not be the default.
void addFacts(Facts& facts, const std::string& key, const Json& value) {
  if (value.is_null()) return;
  if (value.is_structured() && !value.empty()) {
    for (const auto& item : value.items()) addFacts(facts, key + '.' + item.key(), item.value());
  } else {
    facts[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
}

/// The member of an object, or null if there is none.
Json memberOf(const Json& object, const char* key) { return object.contains(key) ? object[key] : Json(); }

/// A file is known by its size and checksum, so that its folder may differ.
void addFileFacts(Facts& facts, const std::string& key, const Json& files) {
  for (const auto& item : files.items()) {
    Json file = item.value();
    if (file.is_object()) file.erase("path");
    addFacts(facts, key + '.' + item.key(), file);
  }
}

Facts factsOfEveryRelease(const Json& job) {
  Facts facts;
  addFacts(facts, "pixrecoVersion", memberOf(job, "pixrecoVersion"));
  addFacts(facts, "tables", memberOf(job, "tables"));
  addFileFacts(facts, "inputs", memberOf(job, "inputs"));
  addFileFacts(facts, "conditions", memberOf(job, "conditions"));
  return facts;
}

Facts resolvedFacts(const Json& job) {
  const Json resolved = memberOf(job, "resolved");
  Facts facts = factsOfEveryRelease(job);
  addFacts(facts, "configuration", memberOf(resolved, "configuration"));
  addFacts(facts, "plugins", memberOf(resolved, "plugins"));
  addFileFacts(facts, "moduleFiles", memberOf(resolved, "moduleFiles"));
  return facts;
}

Facts writtenFacts(const Json& job) {
  const Json configuration = memberOf(job, "configuration");
  Facts facts = factsOfEveryRelease(job);
  for (const std::string section : {"source", "conditions", "modules", "outputs"}) {
    const Json settings = memberOf(configuration, section.c_str());
    if (!settings.empty()) addFacts(facts, "configuration." + section, settings);
  }
  facts.erase("configuration.outputs.path");

  const Json options = memberOf(configuration, "options");
  const Json skipEvents = memberOf(options, "skipEvents");
  const Json pickEvents = memberOf(options, "pickEvents");
  if (skipEvents != 0) addFacts(facts, "configuration.options.skipEvents", skipEvents);
  if (!pickEvents.empty()) addFacts(facts, "configuration.options.pickEvents", pickEvents);
  return facts;
}

struct DifferingFact {
  std::string text() const {
    const char* hint = key.starts_with("plugins.") ? " (the plugin with this module is of another build)" : "";
    return fmt::format("{} is {} in the one and {} in the other{}", key, mine.value_or("not set"),
                       theirs.value_or("not set"), hint);
  }

  std::string key;
  std::optional<std::string> mine, theirs;
};

std::optional<std::string> factAt(const Facts& facts, const std::string& key) {
  const auto found = facts.find(key);
  return found != facts.end() ? std::optional(found->second) : std::nullopt;
}

/// The first that differs, of all facts or of those at and below one key.
std::optional<DifferingFact> firstDifferingFact(const Facts& mine, const Facts& theirs, const std::string& top = "") {
  Facts both = mine;
  both.insert(theirs.begin(), theirs.end());
  for (const auto& [key, value] : both) {
    if (!top.empty() && key != top && !key.starts_with(top + '.')) continue;
    DifferingFact fact{key, factAt(mine, key), factAt(theirs, key)};
    if (fact.mine != fact.theirs) return fact;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> JobIdentity::difference(const JobIdentity& other) const {
  if (json_ == other.json_) return std::nullopt;
  const Json mine = Json::parse(json_);
  const Json theirs = Json::parse(other.json_);
  if (!mine.contains("resolved") || !theirs.contains("resolved")) {
    const std::optional<DifferingFact> written = firstDifferingFact(writtenFacts(mine), writtenFacts(theirs));
    return written ? std::optional(written->text()) : std::nullopt;
  }
  const std::optional<DifferingFact> resolved = firstDifferingFact(resolvedFacts(mine), resolvedFacts(theirs));
  if (!resolved) return std::nullopt;
  // A user finds the difference more easily as it was written, if it was.
  return firstDifferingFact(writtenFacts(mine), writtenFacts(theirs), resolved->key).value_or(*resolved).text();
}

}  // namespace pixreco::detail
