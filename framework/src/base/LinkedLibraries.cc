#include "LinkedLibraries.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <string>

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

/// The loader's record of a library that is already loaded, or null.
const link_map* loadedLibrary(const char* name) {
  void* handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  link_map* library = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  dlclose(handle);
  return library;
}

/// A library's dynamic section lists those that it needs, as offsets into a table of names.
std::vector<fs::path> directlyLinkedBy(const fs::path& path) {
  const link_map* library = loadedLibrary(path.c_str());
  if (library == nullptr) return {};
  const char* names = nullptr;
  std::vector<std::size_t> offsets;
  for (const auto* entry = library->l_ld; entry->d_tag != DT_NULL; ++entry) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the address as a number
    if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    if (entry->d_tag == DT_NEEDED) offsets.push_back(entry->d_un.d_val);
  }
  std::vector<fs::path> linked;
  for (const std::size_t offset : offsets) {
    if (const link_map* needed = loadedLibrary(names + offset)) linked.push_back(fs::weakly_canonical(needed->l_name));
  }
  return linked;
}

}  // namespace

std::vector<fs::path> withItsOwnLibraries(const fs::path& plugin) {
  const fs::path folder = fs::weakly_canonical(plugin).parent_path();
  std::vector<fs::path> libraries = {plugin};
  for (std::size_t next = 0; next < libraries.size(); ++next) {
    for (const fs::path& linked : directlyLinkedBy(libraries[next])) {
      const bool isOwn = linked.filename().string().starts_with("libpixreco") || linked.parent_path() == folder;
      if (isOwn && std::ranges::count(libraries, linked) == 0) libraries.push_back(linked);
    }
  }
  return libraries;
}

}  // namespace pixreco::detail
