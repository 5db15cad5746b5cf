#include "Registry.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/core/demangle.hpp>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include <pixreco/framework/Module.h>

#include "base/Installation.h"

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

struct RegisteredType : ModuleType {
  fs::path library;  // It is empty for a type that is linked into the program.
};

struct Registry {
  std::mutex mutex;
  std::map<std::string, RegisteredType> types;
  fs::path loading;  // the plugin whose constructors are running, if any
  // Nothing may throw while a library is being loaded, so its problem is kept until then.
  std::map<fs::path, std::string> problems;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

std::string describeLibrary(const fs::path& library) { return library.empty() ? "the program" : library.string(); }

void loadLibrary(const fs::path& library) {
  const fs::path absolute = fs::absolute(library);
  registry().loading = absolute;
  const void* handle = dlopen(absolute.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  registry().loading.clear();
  if (handle == nullptr) {
    const std::string cause = dlerror();
    const bool lacksSymbol = cause.find("undefined symbol") != std::string::npos;
    throw ConfigurationError(fmt::format("cannot load the plugin {}: {}{}", library.string(), cause,
                                         lacksSymbol ? "; build it again against this pixreco" : ""));
  }
  const auto problem = registry().problems.find(absolute);
  if (problem != registry().problems.end()) throw ConfigurationError(problem->second);
}

std::set<fs::path> librariesIn(const fs::path& folder) {
  std::set<fs::path> libraries;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".so") libraries.insert(file);
  }
  return libraries;
}

void loadLibraryOrFolder(const fs::path& path) {
  if (fs::is_directory(path)) {
    for (const fs::path& library : librariesIn(path)) loadLibrary(library);
  } else {
    loadLibrary(path);
  }
}

using TypeTest = std::function<bool(const ModuleType&)>;

const ModuleType* findAmongLoaded(const TypeTest& wanted) {
  for (const auto& [name, type] : registry().types) {
    if (wanted(type)) return &type;
  }
  return nullptr;
}

/// Loads the on-demand plugins one by one, until a type is found.
const ModuleType* findLoadingMore(const TypeTest& wanted) {
  const std::scoped_lock lock(registry().mutex);
  if (const ModuleType* type = findAmongLoaded(wanted)) return type;
  for (const fs::path& library : librariesIn(pluginFolder() / "on-demand")) {
    loadLibrary(library);
    if (const ModuleType* type = findAmongLoaded(wanted)) return type;
  }
  return nullptr;
}

}  // namespace

void addModuleType(int version, const ModuleType& type) noexcept {
  Registry& all = registry();
  const std::string library = describeLibrary(all.loading);
  if (version != interfaceVersion) {
    all.problems[all.loading] = fmt::format(
        "the plugin {} was built for interface version {}, and this is version {}: build it again against this pixreco",
        library, version, interfaceVersion);
    return;
  }
  const auto [known, added] = all.types.try_emplace(type.name, RegisteredType{type, all.loading});
  if (added) return;
  all.problems[all.loading] = fmt::format("two modules are named {}: in {} and in {}", type.name,
                                          describeLibrary(known->second.library), library);
}

void loadPlugins(const Setting& plugins) {
  const std::scoped_lock lock(registry().mutex);
  loadLibraryOrFolder(pluginFolder());
  if (const char* variable = std::getenv("PIXRECO_PLUGIN_PATH")) {
    std::vector<std::string> paths;
    boost::split(paths, variable, [](char letter) { return letter == ':'; });
    for (const std::string& path : paths) {
      if (!path.empty()) loadLibraryOrFolder(path);
    }
  }
  for (const Setting& plugin : plugins.items()) {
    const auto path = plugin.as<std::string>();
    std::error_code error;
    if (!fs::exists(path, error)) plugin.fail(fmt::format("there is no library or folder {}", path));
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

const ModuleType* findFormatWithKey(std::string_view key) {
  return findLoadingMore(
      [&](const ModuleType& type) { return type.kind == Kind::Format && std::ranges::count(keysOf(type), key) > 0; });
}

std::vector<std::string> keysOf(const ModuleType& type) {
  const std::unique_ptr<Module> module = type.create();
  std::vector<std::string> keys;
  for (const ParameterBase* parameter : declarationsOf(*module).parameters) {
    keys.emplace_back(descriptionOf(*parameter).name);
  }
  return keys;
}

fs::path libraryOf(const ModuleType& type) {
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [name, registered] : registry().types) {
    if (&registered == &type) return registered.library;
  }
  return {};
}

std::vector<const ModuleType*> allModuleTypes() {
  // No type is wanted, so every plugin gets loaded.
  findLoadingMore([](const ModuleType&) { return false; });
  const std::scoped_lock lock(registry().mutex);
  std::vector<const ModuleType*> types;
  for (const auto& [name, type] : registry().types) types.push_back(&type);
  return types;
}

const char* nameOf(Kind kind) {
  // clang-format off
  switch (kind) {
    case Kind::Source:     return "source";
    case Kind::Conditions: return "conditions source";
    case Kind::Producer:   return "producer";
    case Kind::Filter:     return "filter";
    case Kind::Analyzer:   return "analyser";
    case Kind::Writer:     return "writer";
    case Kind::Format:     break;
  }
  // clang-format on
  return "output format";
}

std::string nameOf(const std::type_info& type) {
  std::string name = boost::core::demangle(type.name());
  for (const char* noise : {"pixreco::", "(anonymous namespace)::"}) boost::erase_all(name, noise);
  return name;
}

}  // namespace pixreco::detail
