#include "Registry.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/core/demangle.hpp>
#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

struct Registry {
  ModuleTypes types;
  std::string loading = "the program";
  std::string problem;  // found while a library's constructors ran, where nothing may throw
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void loadLibrary(const fs::path& library) {
  registry().loading = library.string();
  if (dlopen(fs::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) == nullptr) {
    throw ConfigurationError(fmt::format("cannot load the plugin {}: {}", library.string(), dlerror()));
  }
  if (!registry().problem.empty()) throw ConfigurationError(std::exchange(registry().problem, ""));
}

void loadLibraryOrFolder(const fs::path& path) {
  if (!fs::is_directory(path)) return loadLibrary(path);
  std::set<fs::path> libraries;
  for (const fs::path& file : fs::directory_iterator(path)) {
    if (file.extension() == ".so") libraries.insert(file);
  }
  for (const fs::path& library : libraries) loadLibrary(library);
}

fs::path builtInFolder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&addModuleType), &self);
  return fs::canonical(self.dli_fname).parent_path() / "pixreco";
}

}  // namespace

void addModuleType(int version, const ModuleType& type) noexcept {
  auto& [types, loading, problem] = registry();
  if (version != interfaceVersion) {
    problem = fmt::format("the plugin {} was built for interface version {}, and this is version {}: build it again",
                          loading, version, interfaceVersion);
  } else if (const auto [known, added] = types.try_emplace(type.name, RegisteredType{type, loading}); !added) {
    problem = fmt::format("two modules are named {}: in {} and in {}", type.name, known->second.library, loading);
  }
}

const ModuleTypes& loadPlugins(const Setting& plugins) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  loadLibraryOrFolder(builtInFolder());
  if (const char* variable = std::getenv("PIXRECO_PLUGIN_PATH")) {
    std::vector<std::string> paths;
    for (const std::string& path : boost::split(paths, variable, [](char letter) { return letter == ':'; })) {
      if (!path.empty()) loadLibraryOrFolder(path);
    }
  }
  for (const Setting& plugin : plugins.items()) {
    const auto path = plugin.as<std::string>();
    if (!fs::exists(path)) plugin.fail(fmt::format("there is no library or folder {}", path));
    loadLibraryOrFolder(path);
  }
  return registry().types;
}

const char* nameOf(Kind kind) {
  constexpr const char* names[] = {"source", "conditions source", "producer", "filter", "analyser", "writer"};
  return names[static_cast<int>(kind)];
}

std::string nameOf(const std::type_info& type) {
  std::string name = boost::core::demangle(type.name());
  for (const char* noise : {"pixreco::", "(anonymous namespace)::"}) boost::erase_all(name, noise);
  return name;
}

}  // namespace pixreco::detail
