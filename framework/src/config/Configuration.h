#pragma once

#include <filesystem>

#include <pixreco/framework/Setting.h>

namespace YAML {
class Node;
}

namespace pixreco::detail {

/// A configuration file, with the files that it includes and the command line's changes merged in.
class Configuration {
 public:
  /// A file, or the bare name of a configuration that comes with pixreco.
  explicit Configuration(const std::filesystem::path& file);

  /// `origin` stands for the file's name, in messages and for finding what it includes.
  Configuration(const std::string& text, const std::string& origin);

  /// Applies LABEL.KEY=VALUE, where the value is YAML.
  void set(const std::string& assignment);

  /// Sets a key of `options` to the text of its flag.
  void setOption(const std::string& key, const std::string& text, const std::string& flag);
  void setOption(const std::string& key, const std::vector<std::string>& list, const std::string& flag);
  void removeOption(const std::string& key);

  const Setting& root() const { return root_; }
  /// A top-level entry; null if it is not there.
  const Setting& section(std::string_view name) const;
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void applyFile(const std::filesystem::path& file, std::vector<std::filesystem::path> including);
  void apply(const std::string& text, const std::filesystem::path& file,
             const std::vector<std::filesystem::path>& including);
  void remove(const Setting& path);
  Setting parse(const std::string& text, const std::string& origin, bool isFile, const std::string& path);
  void convert(const YAML::Node& node, Setting& setting, const std::string& origin, bool isFile, int depth);
  static void merge(Setting& base, Setting changes);
  static Setting& entry(Setting& map, const std::string& key, const std::string& place);

  Setting root_;
  Setting absent_;
  std::vector<std::filesystem::path> files_;
  std::size_t values_ = 0;
};

}  // namespace pixreco::detail
