#include "Configuration.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "YamlWatch.h"
#include "base/Installation.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

// Far above real use. They stop aliases that refer to themselves or multiply.
constexpr std::uintmax_t maxFileBytes = 4 << 20;
constexpr std::size_t maxValues = 200'000;
constexpr int maxDepth = 32;
constexpr std::size_t maxIncludeDepth = 32;

std::string placeOf(const std::string& origin, bool isFile, const YAML::Mark& mark) {
  if (!isFile || mark.is_null()) return origin;
  return fmt::format("{}:{}:{}", origin, mark.line + 1, mark.column + 1);
}

std::string joined(const std::string& path, const std::string& key) { return path.empty() ? key : path + "." + key; }

std::vector<std::string> keysOf(const std::string& path) {
  std::vector<std::string> keys;
  return boost::split(keys, path, [](char letter) { return letter == '.'; });
}

/// yaml-cpp's messages do not name these causes.
std::string likelyCause(const std::string& text, const YAML::Mark& mark) {
  if (mark.pos >= 0 && mark.pos < std::ssize(text) && text[mark.pos] == '*')
    return "; a pattern that begins with * needs quotation marks";
  if (text.find("\n\t") != std::string::npos) return "; YAML is indented with spaces, and this file has tabs";
  if (text.find("\xC2\xA0") != std::string::npos) return "; the file has non-breaking spaces";
  return "";
}

std::string readText(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw ConfigurationError(fmt::format("{}: cannot read: {}", file.string(), error.message()));
  if (size > maxFileBytes) {
    throw ConfigurationError(fmt::format("{}: a configuration cannot exceed {} bytes", file.string(), maxFileBytes));
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw ConfigurationError(fmt::format("{}: cannot read: {}", file.string(), std::strerror(errno)));
  std::string text = (std::ostringstream() << stream.rdbuf()).str();
  if (text.find('\n') == std::string::npos)
    std::ranges::replace(text, '\r', '\n');  // YAML allows that line end, yaml-cpp does not
  return text;
}

/// A bare name that is no file beside the including one stands for a configuration that comes with pixreco.
fs::path locate(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (name.has_parent_path() || fs::is_regular_file(folder / name, error)) return folder / name;
  const fs::path installed = sharedFolder() / "configs";
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(installed, error)) names.push_back(file.stem());
  std::ranges::sort(names);
  if (std::ranges::count(names, name.string()) > 0) return installed / (name.string() + ".yaml");
  if (name.has_extension() && std::ranges::count(names, name.stem().string()) == 0) return folder / name;
  if (fs::exists(folder / (name.string() + ".yaml"), error)) names = {name.string() + ".yaml"};
  if (name.has_extension()) names = {name.stem()};
  throw ConfigurationError(unknownName("configuration", name.string(), names));
}

}  // namespace

Configuration::Configuration(const fs::path& file) {
  applyFile(locate("", file), {});
  absent_.place_ = root_.place_ = file.string();
}

Configuration::Configuration(const std::string& text, const std::string& origin) {
  apply(text, origin, {});
  absent_.place_ = root_.place_ = origin;
}

void Configuration::applyFile(const fs::path& file, std::vector<fs::path> including) {
  files_.push_back(file);
  including.push_back(file);
  apply(readText(file), file, including);
}

/// Merges in what the text includes, and then the text itself.
void Configuration::apply(const std::string& text, const fs::path& file, const std::vector<fs::path>& including) {
  Setting own = parse(text, file.string(), true, "");
  if (own.isNull()) throw ConfigurationError(fmt::format("{}: the configuration is empty", file.string()));
  own.allowOnly({"include", "remove", "plugins", "source", "conditions", "modules", "outputs", "options"});

  if (own.find("plugins") != nullptr) {  // like includes, they are found from the file that names them
    Setting& plugins = entry(own, "plugins", "");
    for (Setting& plugin : plugins.kind_ == Setting::Kind::Scalar ? std::span(&plugins, 1) : plugins.children_) {
      plugin.text_ = file.parent_path() / plugin.as<std::string>();
    }
  }

  const auto listed = [&](const char* key) {
    return own.find(key) != nullptr ? own.at(key).items() : std::span<const Setting>();
  };
  for (const Setting& include : listed("include")) {
    const auto name = include.as<std::string>();
    fs::path other;
    try {
      other = locate(file.parent_path(), name);
    } catch (const ConfigurationError& error) {
      include.fail(error.what());
    }
    if (std::error_code error; !fs::exists(other, error))
      include.fail(fmt::format("there is no file {}", other.string()));
    if (including.size() >= maxIncludeDepth)
      include.fail(fmt::format("includes are nested more than {} deep", maxIncludeDepth));
    const auto isOther = [&](const fs::path& known) { return fs::equivalent(known, other); };
    if (std::ranges::any_of(including, isOther))
      include.fail(fmt::format("the includes form a cycle through {}", other.string()));
    // A base that two files share comes in once, or the second would undo the first's changes.
    if (std::ranges::none_of(files_, isOther)) applyFile(other, including);
  }
  for (const Setting& path : listed("remove")) remove(path);
  merge(root_, std::move(own));
}

void Configuration::remove(const Setting& path) {
  const std::vector<std::string> keys = keysOf(path.as<std::string>());
  Setting* map = &root_;
  for (const std::string& key : keys) {
    std::vector<std::string> known;
    for (const Setting& child : map->entries()) known.push_back(child.key_);
    if (map->find(key) == nullptr) path.fail(unknownName("key", key, known));
    if (&key != &keys.back()) map = &entry(*map, key, "");
  }
  std::erase_if(map->children_, [&](const Setting& child) { return child.key_ == keys.back(); });
}

Setting Configuration::parse(const std::string& text, const std::string& origin, bool isFile, const std::string& path) {
  Setting setting;
  setting.place_ = origin;
  setting.path_ = path;
  try {
    YamlWatch::check(text, maxValues);
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) throw YAML::Exception(documents[1].Mark(), "a second YAML document begins here");
    if (!documents.empty()) convert(documents[0], setting, origin, isFile, 0);
  } catch (const YAML::Exception& error) {
    throw ConfigurationError(fmt::format("{}: not valid YAML: {}{}", placeOf(origin, isFile, error.mark), error.msg,
                                         likelyCause(text, error.mark)));
  }
  return setting;
}

void Configuration::convert(const YAML::Node& node, Setting& setting, const std::string& origin, bool isFile,
                            int depth) {
  if (depth > maxDepth) setting.fail(fmt::format("values are nested more than {} deep", maxDepth));
  if (++values_ > maxValues) setting.fail(fmt::format("the configuration has more than {} values", maxValues));
  if (node.IsScalar()) {
    setting.kind_ = Setting::Kind::Scalar;
    setting.text_ = node.Scalar();
  } else if (node.IsSequence()) {
    setting.kind_ = Setting::Kind::List;
    for (const YAML::Node& value : node) {
      Setting& item = setting.children_.emplace_back();
      item.place_ = placeOf(origin, isFile, value.Mark());
      item.path_ = setting.path_;
      convert(value, item, origin, isFile, depth + 1);
    }
  } else if (node.IsMap()) {
    setting.kind_ = Setting::Kind::Map;
    for (const auto& pair : node) {
      Setting child;
      child.place_ = placeOf(origin, isFile, pair.first.Mark());
      if (!pair.first.IsScalar()) child.fail("a key must be plain text");
      child.key_ = pair.first.Scalar();
      child.path_ = joined(setting.path_, child.key_);
      if (const Setting* first = setting.find(child.key_)) {
        child.fail(fmt::format("duplicate key; it is also at {}", first->place_));
      }
      convert(pair.second, child, origin, isFile, depth + 1);
      setting.children_.push_back(std::move(child));
    }
  }
}

void Configuration::merge(Setting& base, Setting changes) {
  const auto isMap = [](const Setting& setting) { return setting.kind_ == Setting::Kind::Map; };
  const auto changesType = [&] {
    const Setting *before = base.find("type"), *after = changes.find("type");
    return before != nullptr && after != nullptr && before->text_ != after->text_;
  };
  if (isMap(base) && changes.isNull()) return;  // as when all that was under a key is commented out
  if (!isMap(base) || !isMap(changes) || changesType()) {
    base = std::move(changes);
    return;
  }
  for (Setting& change : changes.children_) {
    Setting& target = entry(base, change.key_, change.place_);
    merge(target, std::move(change));
  }
}

Setting& Configuration::entry(Setting& map, const std::string& key, const std::string& place) {
  if (const Setting* found = map.find(key)) return map.children_[found - map.children_.data()];
  map.kind_ = Setting::Kind::Map;
  Setting& added = map.children_.emplace_back();
  added.key_ = key;
  added.path_ = joined(map.path_, key);
  added.place_ = place;
  return added;
}

void Configuration::set(const std::string& assignment) {
  const std::string place = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  std::vector<std::string> keys = keysOf(assignment.substr(0, equals));
  if (equals == std::string::npos || keys.size() < 2 || std::ranges::count(keys, "") > 0) {
    throw ConfigurationError(place + ": expected LABEL.KEY=VALUE");
  }

  if (keys[0] == "modules" && keys.size() > 2) keys.erase(keys.begin());  // as messages spell a key
  std::vector<std::string> labels = {"source", "conditions", "outputs", "options"};
  if (std::ranges::count(labels, keys[0]) == 0) {
    for (const Setting& module : section("modules").entries()) labels.push_back(module.key());
    if (std::ranges::count(labels, keys[0]) == 0 && keys[1] != "type") {
      throw ConfigurationError(fmt::format("{}: {}", place, unknownName("label", keys[0], labels)));
    }
    keys.insert(keys.begin(), "modules");
  }

  Setting* parent = &root_;
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
    parent = &entry(*parent, keys[i], place);
    if (parent->kind_ == Setting::Kind::List) {
      throw ConfigurationError(fmt::format("{}: {} is a list, so change it in the file", place, parent->path_));
    }
  }
  const bool existed = parent->find(keys.back()) != nullptr;
  Setting& target = entry(*parent, keys.back(), place);
  std::string value = assignment.substr(equals + 1);
  if (value.starts_with('*')) value = '\'' + value + '\'';  // a pattern, since there is no anchor to refer to
  target = parse(value, place, false, std::string(target.path_));
  target.key_ = keys.back();
  if (existed && target.isNull())
    parent->children_.erase(parent->children_.begin() + (&target - parent->children_.data()));
}

void Configuration::setOption(const std::string& key, const std::string& text, const std::string& flag) {
  Setting& option = entry(entry(root_, "options", flag), key, flag) = Setting();
  option.kind_ = Setting::Kind::Scalar;
  option.key_ = key;
  option.place_ = flag;
  option.text_ = text;
}

void Configuration::setOption(const std::string& key, const std::vector<std::string>& list, const std::string& flag) {
  setOption(key, "", flag);
  Setting& option = entry(entry(root_, "options", flag), key, flag);
  option.children_.assign(list.size(), Setting(option));
  for (std::size_t i = 0; i < list.size(); ++i) option.children_[i].text_ = list[i];
  option.kind_ = Setting::Kind::List;
}

void Configuration::removeOption(const std::string& key) {
  if (section("options").find(key) == nullptr) return;
  std::erase_if(entry(root_, "options", "").children_, [&](const Setting& option) { return option.key_ == key; });
}

const Setting& Configuration::section(std::string_view name) const {
  const Setting* found = root_.find(name);
  return found != nullptr ? *found : absent_;
}

}  // namespace pixreco::detail
