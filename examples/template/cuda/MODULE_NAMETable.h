// The module and its test both include this file, and so should any other plugin that reads the table.
#pragma once

#include <pixreco/DataFormats/Hits.h>

namespace pixreco::user {

// The module passes whole hits on. For other columns, declare the table here instead, and emit its Row:
//
//     PIXRECO_TABLE(MODULE_NAMETable,
//                   (std::uint32_t, hit, "", "Row of the hit in its event"),
//                   (std::uint32_t, charge, "e", "Its charge"));
using MODULE_NAMETable = Hits;

}  // namespace pixreco::user
