#include <pixreco/DataFormats/table/ColumnType.h>

#include "support/Catch.h"

TEST_CASE("The table of column types agrees with the C++ types") {
  using namespace pixreco;
  for (const ColumnTraits& traits : columnTraits) {
    INFO(traits.name);
    visitType(traits.type, [&]<class T>(T) {
      CHECK(sizeof(T) == traits.width);
      CHECK(detail::columnType<T>() == traits.type);
    });
    CHECK((findColumnType(nameOf(traits.type)) == traits.type));
  }
  CHECK_FALSE(findColumnType("f16").has_value());
  CHECK_FALSE(findColumnType(NumberKind::FloatingPoint, 2).has_value());
}
