#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/ModuleTest.h>

#include "framework/Toys.h"
#include "support/Catch.h"

using namespace pixreco;

BACKEND_TEST("ModuleTest runs a module on given events") {
  ModuleTest hits("RecHits", "{}", "{type: IdealConditions}");
  hits.giveRows<Clusters>(
      "clusters", {{.detectorIndex = 9, .size = 1, .charge = 5}, {.detectorIndex = 700, .size = 1, .charge = 6}});
  hits.nextEvent();
  hits.nextEvent();
  hits.giveRows<Clusters>("clusters", {{.detectorIndex = 3, .size = 1, .charge = 7}});
  CHECK(std::ranges::count(hits.backends(), backend) == 1);

  const ModuleTest::Results results = hits.run(backend);
  CHECK(results.table<Hits>("hits").charge(1) == 6);
  CHECK(results.table<Hits>("hits", 1).rows() == 0);
  CHECK(results.table<Hits>("hits", 2).detectorIndex(0) == 3);
  CHECK_FAILS(results.table<Hits>("hit"), "did you mean 'hits'?");
  CHECK_FAILS(results.table<Clusters>("hits"), "another type");
}

BACKEND_TEST("RecHits refuses clusters of another detector or out of order") {
  for (const std::uint16_t module : {1856, 8}) {
    ModuleTest hits("RecHits", "{}", "{type: IdealConditions}");
    hits.giveRows<Clusters>("clusters", {{.detectorIndex = 20}});
    hits.nextEvent();
    hits.giveRows<Clusters>("clusters", {{.detectorIndex = 9}, {.detectorIndex = module}});
    CHECK_FAILS(hits.run(backend), "(RecHits) failed on event 2 of run 1: the clusters are not in the order");
  }
}

BACKEND_TEST("ModuleTest runs a chain of modules") {
  ModuleTest test("Repeat", "{in: more, times: 2}");
  test.runBefore("in", "Add", "{amount: 10}");
  test.runBefore("more", "Add", "{amount: 100}");
  test.giveRows<Numbers>("in", {{.value = 1}});
  const ModuleTest::Results results = test.run(backend);
  CHECK(results.table<Numbers>("in.out").value(0) == 11);
  CHECK(results.table<Numbers>("out").rows() == 2);
  CHECK(results.table<Numbers>("out").value(1) == 111);

  test.giveRows<Numbers>("inn", {});
  CHECK_FAILS(test.run(backend), "unknown key 'inn'; did you mean 'in'?");
  ModuleTest hidden("Repeat");
  hidden.runBefore("in", "Forgetful");
  hidden.giveRows<Numbers>("in", {});
  CHECK_FAILS(hidden.run(backend), "'in' is given, but the module with the label 'in' takes its place");
}

TEST_CASE("An Archive gives back what it saved and refuses too few bytes") {
  using Value = std::map<std::string, std::vector<std::map<int, double>>>;
  const Value value = {{"a", {{{1, 2.5}, {3, -1}}, {}}}, {"", {}}};
  const std::string saved = Archive::save(value);
  std::string_view bytes = saved;
  CHECK((Archive::load<Value>(bytes) == value));
  CHECK(bytes.empty());
  for (std::size_t length = 0; length < saved.size(); ++length) {
    bytes = std::string_view(saved).substr(0, length);
    CHECK_FAILS(Archive::load<Value>(bytes), "does not fit");
  }
}
