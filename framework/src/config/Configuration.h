#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <pixreco/framework/Setting.h>

#include "YamlReader.h"

namespace pixreco::detail {

/// A configuration file, with the files that it includes and the command line's changes merged in.
class Configuration {
 public:
  /// Takes a file, or the bare name of a configuration that comes with pixreco.
  explicit Configuration(const std::filesystem::path& file);

  /// `origin` stands for the file's name, in messages and for finding what it includes.
  Configuration(const std::string& text, const std::string& origin);

  /// Applies LABEL.KEY=VALUE, as --set does.
  void set(const std::string& assignment);

  /// Sets a key of `options` to the text of its flag.
  void setOption(const std::string& key, const std::string& text, const std::string& flag);
  void setOption(const std::string& key, const std::vector<std::string>& list, const std::string& flag);
  void removeOption(const std::string& key);

  const Setting& root() const { return root_; }
  /// A top-level entry. It is null if it is not there.
  const Setting& section(std::string_view name) const;
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  /// The files that include one another, from the outermost to the one being read.
  using IncludeChain = std::vector<std::filesystem::path>;

  void applyFile(const std::filesystem::path& file, IncludeChain chain);
  void applyText(const std::string& text, const std::filesystem::path& file, const IncludeChain& chain);
  void include(const Setting& name, const std::filesystem::path& folder, const IncludeChain& chain);
  void remove(const Setting& path);
  std::vector<std::string> keysFromRoot(const std::string& assignment) const;
  Setting& newOption(const std::string& key, const std::string& flag);

  static void findPluginsFrom(const std::filesystem::path& folder, Setting& file);
  static void merge(Setting& base, Setting changes);
  static Setting& findOrAdd(Setting& map, const std::string& key, const std::string& place);
  static void erase(Setting& map, const std::string& key);

  YamlReader reader_;
  Setting root_;
  Setting absent_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace pixreco::detail
