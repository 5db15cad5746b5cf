#include "Configuration.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "base/Installation.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

// These are far above real use.
constexpr std::uintmax_t maxFileBytes = 4 << 20;
constexpr std::size_t maxIncludeDepth = 32;

std::vector<std::string> keysOf(const std::string& path) {
  std::vector<std::string> keys;
  boost::split(keys, path, [](char letter) { return letter == '.'; });
  return keys;
}

std::vector<std::string> keysOf(const Setting& map) {
  std::vector<std::string> keys;
  for (const Setting& entry : map.entries()) keys.push_back(entry.key());
  return keys;
}

bool isAmong(const std::string& name, const std::vector<std::string>& names) {
  return std::ranges::find(names, name) != names.end();
}

/// The items under a key. There are none if the key is missing.
std::span<const Setting> itemsAt(const Setting& map, std::string_view key) {
  const Setting* list = map.find(key);
  if (list == nullptr) return {};
  return list->items();
}

std::string readConfigurationFile(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw ConfigurationError(fmt::format("{}: cannot read: {}", file.string(), error.message()));
  if (size > maxFileBytes)
    throw ConfigurationError(fmt::format("{}: a configuration cannot exceed {} bytes", file.string(), maxFileBytes));
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw ConfigurationError(fmt::format("{}: cannot read: {}", file.string(), std::strerror(errno)));
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

std::vector<std::string> installedNames(const fs::path& folder) {
  std::error_code noFolder;
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(folder, noFolder)) names.push_back(file.stem());
  std::ranges::sort(names);
  return names;
}

fs::path installedFolder() { return sharedFolder() / "configs"; }

/// A bare name that is no file in the folder stands for a configuration that comes with pixreco.
fs::path locate(const fs::path& folder, const fs::path& name) {
  std::error_code noFile;
  if (name.has_parent_path() || fs::is_regular_file(folder / name, noFile)) return folder / name;

  const fs::path installed = installedFolder();
  const std::vector<std::string> names = installedNames(installed);
  const std::string withSuffix = name.string() + ".yaml";
  if (isAmong(name.string(), names)) return installed / withSuffix;
  if (name.has_extension() && !isAmong(name.stem().string(), names)) return folder / name;

  // The user has added the suffix to an installed name, or left it off a file's, or mistyped the name.
  std::vector<std::string> suggestions = names;
  if (name.has_extension()) {
    suggestions = {name.stem()};
  } else if (fs::exists(folder / withSuffix, noFile)) {
    suggestions = {withSuffix};
  }
  throw ConfigurationError(unknownName("configuration", name.string(), suggestions));
}

/// An included demo stops at the hits. Configurations for release 0.1 rely on that, since they may replace the
/// detector or the modules that the tracking needs.
fs::path locateIncluded(const fs::path& folder, const std::string& name) {
  fs::path file = locate(folder, name);
  const bool isDemo = name == "demo" || name == "demo-phase2";
  if (isDemo && file.parent_path() == installedFolder()) file.replace_filename(name + "-hits.yaml");
  return file;
}

}  // namespace

Configuration::Configuration(const fs::path& file) {
  applyFile(locate("", file), {});
  root_.place_ = file.string();
  absent_.place_ = file.string();
}

Configuration::Configuration(const std::string& text, const std::string& origin) {
  applyText(text, origin, {});
  root_.place_ = origin;
  absent_.place_ = origin;
}

const Setting& Configuration::section(std::string_view name) const {
  const Setting* found = root_.find(name);
  return found != nullptr ? *found : absent_;
}

void Configuration::applyFile(const fs::path& file, IncludeChain chain) {
  files_.push_back(file);
  chain.push_back(file);
  applyText(readConfigurationFile(file), file, chain);
}

/// Merges in what the text includes, takes out what it removes, and then merges in the text itself.
void Configuration::applyText(const std::string& text, const fs::path& file, const IncludeChain& chain) {
  Setting own = reader_.readFile(text, file.string());
  if (own.isNull()) throw ConfigurationError(fmt::format("{}: the configuration is empty", file.string()));
  own.allowOnly({"include", "remove", "plugins", "source", "conditions", "modules", "outputs", "options"});

  findPluginsFrom(file.parent_path(), own);
  for (const Setting& name : itemsAt(own, "include")) include(name, file.parent_path(), chain);
  for (const Setting& path : itemsAt(own, "remove")) remove(path);
  merge(root_, std::move(own));
}

/// Plugins, like includes, are found from the file that names them.
void Configuration::findPluginsFrom(const fs::path& folder, Setting& file) {
  if (file.find("plugins") == nullptr) return;
  Setting& plugins = findOrAdd(file, "plugins", "");
  const bool isSingle = plugins.kind_ == Setting::Kind::Scalar;
  const std::span<Setting> list = isSingle ? std::span(&plugins, 1) : std::span(plugins.children_);
  for (Setting& plugin : list) plugin.text_ = folder / plugin.as<std::string>();
}

void Configuration::include(const Setting& name, const fs::path& folder, const IncludeChain& chain) {
  const auto text = name.as<std::string>();
  fs::path file;
  try {
    file = locateIncluded(folder, text);
  } catch (const ConfigurationError& error) {
    name.fail(error.what());
  }
  std::error_code noFile;
  if (!fs::exists(file, noFile)) name.fail(fmt::format("there is no file {}", file.string()));
  if (chain.size() >= maxIncludeDepth) name.fail(fmt::format("includes are nested more than {} deep", maxIncludeDepth));

  const auto isThisFile = [&](const fs::path& other) { return fs::equivalent(other, file); };
  if (std::ranges::any_of(chain, isThisFile))
    name.fail(fmt::format("the includes form a cycle through {}", file.string()));
  // A base that two files share comes in once, or the second would undo the first's changes.
  if (std::ranges::none_of(files_, isThisFile)) applyFile(file, chain);
}

void Configuration::remove(const Setting& path) {
  const std::vector<std::string> keys = keysOf(path.as<std::string>());
  Setting* parent = nullptr;
  Setting* current = &root_;
  for (const std::string& key : keys) {
    if (current->find(key) == nullptr) path.fail(unknownName("key", key, keysOf(*current)));
    parent = current;
    current = &findOrAdd(*parent, key, "");
  }
  if (parent != nullptr) erase(*parent, keys.back());
}

/// Maps are merged key by key. Anything else is replaced, and so is a module whose type changes.
void Configuration::merge(Setting& base, Setting changes) {
  if (base.isMap() && changes.isNull()) return;  // All that stood under the key may have been commented out.

  bool replaces = !base.isMap() || !changes.isMap();
  if (!replaces) {
    const Setting* oldType = base.find("type");
    const Setting* newType = changes.find("type");
    replaces = oldType != nullptr && newType != nullptr && oldType->text_ != newType->text_;
  }
  if (replaces) {
    base = std::move(changes);
    return;
  }
  for (Setting& change : changes.children_) {
    Setting& target = findOrAdd(base, change.key_, change.place_);
    merge(target, std::move(change));
  }
}

Setting& Configuration::findOrAdd(Setting& map, const std::string& key, const std::string& place) {
  if (const Setting* found = map.find(key)) return map.children_[found - map.children_.data()];
  map.kind_ = Setting::Kind::Map;
  Setting& added = map.children_.emplace_back();
  added.key_ = key;
  added.path_ = joinedPath(map.path_, key);
  added.place_ = place;
  return added;
}

void Configuration::erase(Setting& map, const std::string& key) {
  std::erase_if(map.children_, [&](const Setting& entry) { return entry.key_ == key; });
}

void Configuration::set(const std::string& assignment) {
  const std::string flag = "--set " + assignment;
  std::vector<std::string> keys = keysFromRoot(assignment);
  const std::string key = keys.back();
  keys.pop_back();

  Setting* parent = &root_;
  for (const std::string& outerKey : keys) {
    parent = &findOrAdd(*parent, outerKey, flag);
    if (parent->isList())
      throw ConfigurationError(fmt::format("{}: {} is a list, so change it in the file", flag, parent->path_));
  }

  const std::string text = assignment.substr(assignment.find('=') + 1);
  Setting value = reader_.readFlagValue(text, flag, joinedPath(parent->path_, key));
  value.key_ = key;
  // An empty value takes a key out. If there is no such key it is added, so that a mistyped one is reported.
  if (value.isNull() && parent->find(key) != nullptr) {
    erase(*parent, key);
  } else {
    findOrAdd(*parent, key, flag) = std::move(value);
  }
}

/// The keys that lead to what an assignment changes. A module's label stands for `modules.LABEL`.
std::vector<std::string> Configuration::keysFromRoot(const std::string& assignment) const {
  const std::size_t equals = assignment.find('=');
  std::vector<std::string> keys = keysOf(assignment.substr(0, equals));
  if (equals == std::string::npos || keys.size() < 2 || isAmong("", keys))
    throw ConfigurationError(fmt::format("--set {}: expected LABEL.KEY=VALUE", assignment));

  // Messages spell a module's key with `modules.` in front, so that is taken too.
  if (keys[0] == "modules" && keys.size() > 2) keys.erase(keys.begin());
  std::vector<std::string> labels = {"source", "conditions", "outputs", "options"};
  if (isAmong(keys[0], labels)) return keys;

  for (const std::string& label : keysOf(section("modules"))) labels.push_back(label);
  const bool addsModule = keys[1] == "type";
  if (!isAmong(keys[0], labels) && !addsModule)
    throw ConfigurationError(fmt::format("--set {}: {}", assignment, unknownName("label", keys[0], labels)));
  keys.insert(keys.begin(), "modules");
  return keys;
}

/// An empty text in place of whatever the option was. It has no path, since its flag says which option it is.
Setting& Configuration::newOption(const std::string& key, const std::string& flag) {
  Setting& option = findOrAdd(findOrAdd(root_, "options", flag), key, flag);
  option = Setting();
  option.kind_ = Setting::Kind::Scalar;
  option.key_ = key;
  option.place_ = flag;
  return option;
}

void Configuration::setOption(const std::string& key, const std::string& text, const std::string& flag) {
  newOption(key, flag).text_ = text;
}

void Configuration::setOption(const std::string& key, const std::vector<std::string>& list, const std::string& flag) {
  Setting& option = newOption(key, flag);
  Setting item = option;
  option.kind_ = Setting::Kind::List;
  for (const std::string& text : list) {
    item.text_ = text;
    option.children_.push_back(item);
  }
}

void Configuration::removeOption(const std::string& key) {
  if (section("options").find(key) != nullptr) erase(findOrAdd(root_, "options", ""), key);
}

}  // namespace pixreco::detail
