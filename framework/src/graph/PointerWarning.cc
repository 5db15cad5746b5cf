#include <fmt/format.h>

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/detail/Warning.h>

#include "Registry.h"

namespace pixreco::detail {

void warnOfPointers(const std::type_info& type) {
  warnOnce(fmt::format(
      "{} is saved as its bytes, but may hold a pointer, which means nothing to a resumed job or to another rank; "
      "list its contents in `void serialize(Archive&)`",
      nameOf(type)));
}

}  // namespace pixreco::detail
