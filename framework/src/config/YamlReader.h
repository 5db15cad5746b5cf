#pragma once

#include <string>

#include <pixreco/framework/Setting.h>

namespace YAML {
class Node;
struct Mark;
}  // namespace YAML

namespace pixreco::detail {

/// Turns the YAML of one configuration into Settings. Every error is a ConfigurationError that names the place.
class YamlReader {
 public:
  /// Reads the text of a file.
  Setting readFile(std::string text, const std::string& fileName);

  /// Reads the value that a flag gives to the key at `path`. A list, a map, a quoted string and null are YAML.
  /// Anything else is text, and is kept as it was typed.
  Setting readFlagValue(const std::string& value, const std::string& flag, const std::string& path);

 private:
  Setting parse(const std::string& text, const std::string& path);
  void convert(const YAML::Node& node, Setting& setting, int depth);
  void convertMap(const YAML::Node& node, Setting& setting, int depth);
  Setting convertMergedMaps(const YAML::Node& node, const Setting& mergeKey, const Setting& map, int depth);
  std::string placeOf(const YAML::Mark& mark) const;

  std::string origin_;  // The file's name or the flag.
  bool isFile_ = false;
  std::size_t values_ = 0;  // In all files and flags so far.
};

/// The path of a key in the map at `path`.
std::string joinedPath(const std::string& path, const std::string& key);

}  // namespace pixreco::detail
