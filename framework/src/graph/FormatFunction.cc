#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

#include <pixreco/framework/detail/FormatFunction.h>

#include "Registry.h"

namespace pixreco::detail {

void* functionOfFormat(std::string_view suffix, const char* name) {
  const ModuleType* format = findFormatType(suffix);
  void* plugin = format != nullptr ? dlopen(libraryOf(*format).c_str(), RTLD_NOW | RTLD_NOLOAD) : nullptr;
  void* function = plugin != nullptr ? dlsym(plugin, name) : nullptr;
  if (function == nullptr) throw std::runtime_error(fmt::format("the plugin for {} files is missing", suffix));
  return function;
}

}  // namespace pixreco::detail
