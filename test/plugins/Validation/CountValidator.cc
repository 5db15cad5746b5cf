#include <cstdint>
#include <string>
#include <vector>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/framework/ModuleTest.h>

#include "support/Catch.h"

TEST_CASE("CountValidator takes only one row of counts for an event that its file has") {
  using Rows = std::vector<pixreco::Counts::Row>;
  const pixreco::test::Folder folder;
  const std::uint32_t records[] = {1, 2, 3, 4, 5, 6};
  const std::string file =
      folder.write("counts.bin", std::string(reinterpret_cast<const char*>(records), sizeof records));

  const auto validate = [&](const std::vector<Rows>& events) {
    pixreco::ModuleTest test("CountValidator", "{file: '" + file + "'}");
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (i > 0) test.nextEvent();
      test.giveRows<pixreco::Counts>("counts", events[i]);
    }
    return test.run("cpu").summary("events that match");
  };

  const Rows first = {{1, 2, 3}};
  const Rows second = {{4, 5, 6}};
  const Rows both = {first[0], second[0]};
  CHECK(validate({first, second}) == 2);
  CHECK_FAILS(validate({first, first}), "expected 4 modules, 5 digis and 6 clusters, but found 1, 2 and 3");
  CHECK_FAILS(validate({first, second, second}), "it has counts for events 1 to 2 only");
  CHECK_FAILS(validate({first, Rows()}), "there are no counts");
  CHECK_FAILS(validate({both}), "there are 2 rows of counts");
}
