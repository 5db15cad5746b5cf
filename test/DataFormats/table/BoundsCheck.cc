// This file is compiled with the checks of a Debug build, and so apart from the others.
#ifndef PIXRECO_CHECK_BOUNDS
#define PIXRECO_CHECK_BOUNDS
#endif

#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/DataFormats/table/HostTable.h>

#include "support/Catch.h"

using namespace pixreco;

namespace {

PIXRECO_TABLE(Checked, (int, first, "", ""), (float, second, "", ""));

}  // namespace

TEST_CASE("A Debug build refuses a row or an event past the end") {
  HostTable<Checked> table = {{1, 1.5F}, {2, 2.5F}};
  const View<Checked> view = table.builder().view();
  CHECK(view.first(1) == 2);
  CHECK(view.slice(2, 0).rows() == 0);
  CHECK_FAILS(view.second(2), "row 2 is past the end of the column second, which has 2");
  CHECK_FAILS(view[65534], "row 65534 is past the end");
  CHECK_FAILS(view.set(2, {}), "row 2 is past the end");
  CHECK_FAILS(view.slice(1, 2), "row 2 is past the end of the table that is sliced");
  CHECK_FAILS(view.slice(1, 1).first(1), "row 1 is past the end");

  const BatchView<Checked> batch({.events = 3});
  CHECK(batch[2].rows() == 0);
  CHECK_FAILS(batch[3], "event 3 is past the end of the batch");
}
