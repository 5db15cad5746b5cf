#include "Targets.h"
#include "support/Catch.h"

using namespace pixreco::test;

TEST_CASE("Every fuzz target accepts its seeds") {
  FuzzTargets targets = libraryTargets();
  targets.merge(jobTargets());
  for (const auto& [name, target] : targets) {
    INFO(name);
    const std::vector<std::string> seeds = target.seeds();
    CHECK(target.run(seeds.front()));
    CHECK(target.run(seeds.back()));
  }
}
