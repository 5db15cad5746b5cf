#include <iostream>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/ModuleTest.h>

#include "MODULE_NAMETable.h"

using namespace pixreco;

namespace {

void testThreshold() {
  ModuleTest test("MODULE_NAME", "{minCharge: 100}");
  test.giveRows<Hits>("hits", {{.charge = 99}, {.charge = 100}});
  for (const std::string& backend : test.backends()) {
    const ModuleTest::Results results = test.run(backend);
    const auto chosen = results.table<user::MODULE_NAMETable>("chosen");
    if (chosen.rows() != 1 || chosen.charge(0) != 100) throw std::runtime_error("wrong hits on " + backend);
    std::cout << "Passed on " << backend << '\n';
  }
}

}  // namespace

int main() {
  try {
    testThreshold();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
