// The module types of all plugins. A plugin is never unloaded, since products and exceptions may outlive any job.
#pragma once

#include <filesystem>
#include <string>
#include <typeinfo>
#include <vector>

#include <pixreco/framework/Setting.h>
#include <pixreco/framework/detail/Registration.h>

namespace pixreco::detail {

/// Loads the built-in plugins, those on PIXRECO_PLUGIN_PATH and those that `plugins` lists.
void loadPlugins(const Setting& plugins = {});

// Some plugins bring large libraries with them, which would slow every start. The next four functions load those on
// demand. The three that search return null if they find nothing.

const ModuleType* findModuleType(std::string_view name);
/// The format whose suffix the path has.
const ModuleType* findFormatType(std::string_view path);
/// A format that has a parameter of this name.
const ModuleType* findFormatWithKey(std::string_view key);
std::vector<const ModuleType*> allModuleTypes();

/// The names of the type's parameters.
std::vector<std::string> keysOf(const ModuleType& type);

/// The plugin that provides the type. It is empty for a type that is linked into the program or made by the framework.
std::filesystem::path libraryOf(const ModuleType& type);

constexpr const char* pluginHint = " (a plugin of your own goes on PIXRECO_PLUGIN_PATH)";

const char* nameOf(Kind kind);
/// A C++ type's name, without our namespace.
std::string nameOf(const std::type_info& type);

}  // namespace pixreco::detail
