#include <fmt/core.h>

#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

namespace pixreco {

std::filesystem::path JobInfo::dataPath(const std::filesystem::path& name) const {
  if (name.is_absolute()) return name;
  if (!data_) throw ConfigurationError(fmt::format("give the folder for {} with --data DIR", name.string()));
  return *data_ / name;
}

std::filesystem::path JobInfo::inputPath(const std::filesystem::path& name) const {
  return inputs_.emplace_back(dataPath(name));
}

}  // namespace pixreco
