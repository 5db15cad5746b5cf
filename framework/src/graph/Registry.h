// The module types of all plugins. A plugin is never unloaded, since products and exceptions may outlive any job.
#pragma once

#include <string>
#include <typeinfo>

#include <pixreco/framework/Setting.h>
#include <pixreco/framework/detail/Registration.h>

namespace pixreco::detail {

/// Loads the built-in plugins, those on PIXRECO_PLUGIN_PATH and those that `plugins` lists.
void loadPlugins(const Setting& plugins = {});

// The plugins that bring large libraries with them, and would slow every start, are loaded only when these need them.

/// Null if there is none.
const ModuleType* findModuleType(std::string_view name);
/// The format whose suffix the path has; null if there is none.
const ModuleType* findFormatType(std::string_view path);
std::vector<const ModuleType*> allModuleTypes();

constexpr const char* pluginHint = " (a plugin of your own goes on PIXRECO_PLUGIN_PATH)";

const char* nameOf(Kind kind);
/// A C++ type's name, without our namespace.
std::string nameOf(const std::type_info& type);

}  // namespace pixreco::detail
