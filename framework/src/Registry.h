#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <typeinfo>

#include <pixreco/framework/Setting.h>
#include <pixreco/framework/detail/Registration.h>

namespace pixreco::detail {

struct RegisteredType : ModuleType {
  std::string library;
};

using ModuleTypes = std::map<std::string, RegisteredType, std::less<>>;

/// Loads the built-in plugins, those on PIXRECO_PLUGIN_PATH and those that `plugins` lists, and gives every module
/// type known so far. A plugin is never unloaded, since products and exceptions may outlive any job.
const ModuleTypes& loadPlugins(const Setting& plugins = {});

const char* nameOf(Kind kind);
/// A C++ type's name, without our namespace.
std::string nameOf(const std::type_info& type);

}  // namespace pixreco::detail
