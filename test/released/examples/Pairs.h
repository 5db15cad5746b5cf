#pragma once

#include <pixreco/DataFormats/Table.h>

PIXRECO_TABLE(Pairs,
              (std::uint32_t, inner, "", "Row of the inner hit"),
              (std::uint32_t, outer, "", "Row of the outer hit"),
              (float, z0, "cm", "Where the line through them meets the beam"));
