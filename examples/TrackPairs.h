#pragma once

#include <pixreco/DataFormats/table/Table.h>

PIXRECO_TABLE(TrackPairs,
              (std::uint32_t, positive, "", "Row of the positive track"),
              (std::uint32_t, negative, "", "Row of the negative track"));
