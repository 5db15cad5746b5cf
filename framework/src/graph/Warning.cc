#include <fmt/format.h>

#include <cstdio>
#include <mutex>
#include <unordered_set>

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/detail/Warning.h>

#include "Registry.h"

namespace pixreco::detail {
namespace {

struct GivenWarnings {
  std::mutex mutex;
  std::unordered_set<std::string> known;
  std::vector<std::string> inOrder;
};

GivenWarnings& givenWarnings() {
  static GivenWarnings instance;
  return instance;
}

}  // namespace

void warnOnce(const std::string& message) {
  GivenWarnings& given = givenWarnings();
  const std::scoped_lock lock(given.mutex);
  const bool isNew = given.known.insert(message).second;
  if (!isNew) return;
  given.inOrder.push_back(message);
  std::fprintf(stderr, "warning: %s\n", message.c_str());
}

std::vector<std::string> warningsSoFar() {
  GivenWarnings& given = givenWarnings();
  const std::scoped_lock lock(given.mutex);
  return given.inOrder;
}

void warnOfPointers(const std::type_info& type) {
  warnOnce(fmt::format(
      "{} is saved as its bytes, but may hold a pointer, which means nothing to a resumed job or to another rank; "
      "list its contents in `void serialize(Archive&)`",
      nameOf(type)));
}

}  // namespace pixreco::detail
