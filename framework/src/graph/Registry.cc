#include "Registry.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/core/demangle.hpp>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

#include "base/Installation.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

struct RegisteredType : ModuleType {
  std::string library;
};

struct Registry {
  std::mutex mutex;
  std::map<std::string, RegisteredType> types;
  std::string loading = "the program";
  std::map<std::string, std::string> problems;  // by library: found while its constructors ran, where nothing may throw
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void loadLibrary(const fs::path& library) {
  registry().loading = library.string();
  if (dlopen(fs::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) == nullptr) {
    const std::string cause = dlerror();
    const bool lacksSymbol = cause.find("undefined symbol") != std::string::npos;
    throw ConfigurationError(fmt::format("cannot load the plugin {}: {}{}", library.string(), cause,
                                         lacksSymbol ? "; build it again against this pixreco" : ""));
  }
  if (const auto problem = registry().problems.find(library.string()); problem != registry().problems.end())
    throw ConfigurationError(problem->second);
}

std::set<fs::path> librariesIn(const fs::path& folder) {
  std::set<fs::path> libraries;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".so") libraries.insert(file);
  }
  return libraries;
}

void loadLibraryOrFolder(const fs::path& path) {
  for (const fs::path& library : fs::is_directory(path) ? librariesIn(path) : std::set{path}) loadLibrary(library);
}

template <class Wanted>
const ModuleType* findLoadingMore(Wanted wanted) {
  const std::scoped_lock lock(registry().mutex);
  const auto find = [&]() -> const ModuleType* {
    for (const auto& [name, type] : registry().types) {
      if (wanted(type)) return &type;
    }
    return nullptr;
  };
  if (const ModuleType* type = find()) return type;
  for (const fs::path& library : librariesIn(pluginFolder() / "on-demand")) {
    loadLibrary(library);
    if (const ModuleType* type = find()) return type;
  }
  return nullptr;
}

}  // namespace

void addModuleType(int version, const ModuleType& type) noexcept {
  auto& [mutex, types, loading, problems] = registry();
  if (version != interfaceVersion) {
    problems[loading] =
        fmt::format("the plugin {} was built for interface version {}, and this is version {}: build it again", loading,
                    version, interfaceVersion);
  } else if (const auto [known, added] = types.try_emplace(type.name, RegisteredType{type, loading}); !added) {
    problems[loading] =
        fmt::format("two modules are named {}: in {} and in {}", type.name, known->second.library, loading);
  }
}

void loadPlugins(const Setting& plugins) {
  const std::scoped_lock lock(registry().mutex);
  loadLibraryOrFolder(pluginFolder());
  if (const char* variable = std::getenv("PIXRECO_PLUGIN_PATH")) {
    std::vector<std::string> paths;
    for (const std::string& path : boost::split(paths, variable, [](char letter) { return letter == ':'; })) {
      if (!path.empty()) loadLibraryOrFolder(path);
    }
  }
  for (const Setting& plugin : plugins.items()) {
    const auto path = plugin.as<std::string>();
    if (std::error_code error; !fs::exists(path, error))
      plugin.fail(fmt::format("there is no library or folder {}", path));
    loadLibraryOrFolder(path);
  }
}

const ModuleType* findModuleType(std::string_view name) {
  return findLoadingMore([&](const ModuleType& type) { return type.name == name; });
}

const ModuleType* findFormatType(std::string_view path) {
  return findLoadingMore([&](const ModuleType& type) {
    return std::ranges::any_of(type.suffixes, [&](const char* suffix) { return path.ends_with(suffix); });
  });
}

std::vector<const ModuleType*> allModuleTypes() {
  findLoadingMore([](const ModuleType&) { return false; });
  const std::scoped_lock lock(registry().mutex);
  std::vector<const ModuleType*> types;
  for (const auto& [name, type] : registry().types) types.push_back(&type);
  return types;
}

const char* nameOf(Kind kind) {
  constexpr const char* names[] = {"source", "conditions source", "producer", "filter", "analyser",
                                   "writer", "output format"};
  return names[static_cast<int>(kind)];
}

std::string nameOf(const std::type_info& type) {
  std::string name = boost::core::demangle(type.name());
  for (const char* noise : {"pixreco::", "(anonymous namespace)::"}) boost::erase_all(name, noise);
  return name;
}

}  // namespace pixreco::detail
