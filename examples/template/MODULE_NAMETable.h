// The module and its test both include this file, and so should any other plugin that reads the table.
#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco::user {

// Each column has a type, a name, a unit and a meaning.
PIXRECO_TABLE(MODULE_NAMETable,
              (std::uint32_t, hit, "", "Row of the hit in its event"),
              (std::uint32_t, charge, "e", "Its charge"));

}  // namespace pixreco::user
