#include <cstdio>
#include <mutex>
#include <unordered_set>

#include <pixreco/framework/detail/Warning.h>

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

}  // namespace pixreco::detail
