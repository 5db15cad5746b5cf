#include "YamlReader.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include <pixreco/framework/detail/Warning.h>

#include "YamlCheck.h"

namespace pixreco::detail {
namespace {

// These are far above real use. They stop aliases that refer to themselves or multiply.
constexpr std::size_t maxValues = 200'000;
constexpr int maxDepth = 32;

/// The number of the first line on which a value opens a quotation that the line does not close.
std::optional<int> lineWithOpenQuote(const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const std::size_t colon = std::min(line.find(": \""), line.find(": '"));
    if (colon == std::string::npos || line.find('#') < colon) continue;
    const std::size_t mark = colon + 2;
    if (line.find(line[mark], mark + 1) == std::string::npos) return number;
  }
  return std::nullopt;
}

/// Names the common causes that yaml-cpp's own messages do not.
std::string likelyCause(const std::string& text, const YAML::Exception& error) {
  if (error.msg.find("quotation mark") != std::string::npos) return "";
  const int place = error.mark.pos;
  if (place >= 0 && place < std::ssize(text) && text[place] == '*')
    return "; a pattern that begins with * needs quotation marks";
  if (const std::optional<int> line = lineWithOpenQuote(text))
    return fmt::format("; the quotation mark on line {} is not closed there", *line);
  if (text.find("\n\t") != std::string::npos) return "; YAML is indented with spaces, and this file has tabs";
  if (text.find("\xC2\xA0") != std::string::npos) return "; the file has non-breaking spaces";
  if (error.msg == YAML::ErrorMsg::MAP_VALUE) return "; text with a colon and a space in it needs quotation marks";
  return "";
}

bool spellsNull(const std::string& text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

}  // namespace

std::string joinedPath(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

Setting YamlReader::readFile(std::string text, const std::string& fileName) {
  origin_ = fileName;
  isFile_ = true;
  // yaml-cpp's places do not count a byte-order mark, and it does not know CR as a line end, although YAML does.
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(byteOrderMark)) text.erase(0, byteOrderMark.size());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return parse(text, "");
}

Setting YamlReader::readFlagValue(const std::string& value, const std::string& flag, const std::string& path) {
  origin_ = flag;
  isFile_ = false;
  const std::string typed = boost::trim_copy(value, std::locale::classic());
  if (spellsNull(typed)) return parse(typed, path);

  const bool isQuoted = typed.starts_with('"') || typed.starts_with('\'');
  if (isQuoted || typed.starts_with('[') || typed.starts_with('{') || typed.starts_with("!!")) {
    constexpr std::string_view advice =
        "; if it is meant as text, put all of it in YAML's quotation marks, as in "
        "--set \"LABEL.KEY='[new] title'\"";
    Setting setting;
    try {
      setting = parse(typed, path);
    } catch (const ConfigurationError& error) {
      throw ConfigurationError(fmt::format("{}{}", error.what(), advice));
    }
    if (isQuoted && !setting.isMap() && typed.back() != typed.front())
      setting.fail(fmt::format("more follows the closing quotation mark{}", advice));
    return setting;
  }

  // `a: b` and `- a` are a map and a list without brackets, but they could be text too. Such a setting is both, and
  // whoever reads it decides.
  Setting setting = parse("", path);
  try {
    setting = parse(typed, path);
  } catch (const ConfigurationError&) {
    setting.kind_ = Setting::Kind::Scalar;  // What is not YAML can only be text.
  }
  if (setting.isNull()) setting.kind_ = Setting::Kind::Scalar;
  setting.text_ = typed;
  return setting;
}

Setting YamlReader::parse(const std::string& text, const std::string& path) {
  Setting setting;
  setting.place_ = origin_;
  setting.path_ = path;
  try {
    for (const YamlDoubt& doubt : checkYaml(text, maxValues)) {
      if (isFile_) warnOnce(fmt::format("{}:{}:{}: {}", origin_, doubt.line + 1, doubt.column + 1, doubt.message));
    }
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) throw YAML::Exception(documents[1].Mark(), "a second YAML document begins here");
    if (!documents.empty()) convert(documents[0], setting, 0);
  } catch (const YAML::Exception& error) {
    throw ConfigurationError(
        fmt::format("{}: not valid YAML: {}{}", placeOf(error.mark), error.msg, likelyCause(text, error)));
  }
  return setting;
}

void YamlReader::convert(const YAML::Node& node, Setting& setting, int depth) {
  if (depth > maxDepth) setting.fail(fmt::format("values are nested more than {} deep", maxDepth));
  ++values_;
  if (values_ > maxValues) setting.fail(fmt::format("the configuration has more than {} values", maxValues));

  if (node.IsScalar()) {
    setting.kind_ = Setting::Kind::Scalar;
    setting.text_ = node.Scalar();
  } else if (node.IsSequence()) {
    setting.kind_ = Setting::Kind::List;
    for (const YAML::Node& value : node) {
      Setting& item = setting.children_.emplace_back();
      item.place_ = placeOf(value.Mark());
      item.path_ = setting.path_;
      convert(value, item, depth + 1);
    }
  } else if (node.IsMap()) {
    convertMap(node, setting, depth);
  }
}

void YamlReader::convertMap(const YAML::Node& node, Setting& setting, int depth) {
  setting.kind_ = Setting::Kind::Map;
  std::map<std::string, std::string> placeOfKey;
  Setting mergedMaps;
  for (const auto& pair : node) {
    Setting entry;
    entry.place_ = placeOf(pair.first.Mark());
    if (!pair.first.IsScalar()) entry.fail("a key must be plain text");
    entry.key_ = pair.first.Scalar();
    entry.path_ = joinedPath(setting.path_, entry.key_);
    const auto [first, isNew] = placeOfKey.emplace(entry.key_, entry.place_);
    if (!isNew) entry.fail(fmt::format("duplicate key; it is also at {}", first->second));

    if (entry.key_ == "<<") {
      mergedMaps = convertMergedMaps(pair.second, entry, setting, depth);
    } else {
      convert(pair.second, entry, depth + 1);
      setting.children_.push_back(std::move(entry));
    }
  }

  // YAML's merge key adds the entries of other maps. The map's own keys win, and then those of the earlier map.
  for (const Setting& map : mergedMaps.items()) {
    for (const Setting& entry : map.entries()) {
      const bool isNew = placeOfKey.emplace(entry.key_, entry.place_).second;
      if (isNew) setting.children_.push_back(entry);
    }
  }
}

/// The map or the list of maps under a merge key. Their entries get paths as if they stood in `map` itself.
Setting YamlReader::convertMergedMaps(const YAML::Node& node, const Setting& mergeKey, const Setting& map, int depth) {
  Setting merged;
  merged.place_ = mergeKey.place_;
  merged.path_ = map.path_;
  convert(node, merged, depth + 1);
  if (merged.isNull() || !std::ranges::all_of(merged.items(), &Setting::isMap))
    mergeKey.fail("expected a map, such as *name, or a list of maps");
  return merged;
}

std::string YamlReader::placeOf(const YAML::Mark& mark) const {
  if (!isFile_ || mark.is_null()) return origin_;
  return fmt::format("{}:{}:{}", origin_, mark.line + 1, mark.column + 1);
}

}  // namespace pixreco::detail
