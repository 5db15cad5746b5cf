#include "Installation.h"

#include <dlfcn.h>

namespace pixreco::detail {

std::filesystem::path installationPrefix() {
  static const std::filesystem::path prefix = [] {
    // dladdr finds the library that holds an address. This one is PREFIX/lib/NAME.so.
    static const char inThisLibrary = 0;
    Dl_info self{};
    dladdr(&inThisLibrary, &self);
    return std::filesystem::canonical(self.dli_fname).parent_path().parent_path();
  }();
  return prefix;
}

const char* version() { return PIXRECO_VERSION; }

}  // namespace pixreco::detail
