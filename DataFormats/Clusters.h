#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// A cluster is a group of pixels that touch. Clusters are ordered by module and then by their first pixel, where
/// pixels are ordered by column and then by row.
///
/// With qf and ql the charge in the first and the last row (X) or column (Y), the imbalance is (ql - qf) / (ql + qf).
/// The eighths are stored too, because they come from the exact charges. Rounding the imbalance could give another
/// value.
PIXRECO_TABLE(Clusters,
              (std::uint16_t, detectorIndex, "", "Module index"),
              (std::uint16_t, minRow, "", "Lowest row"),
              (std::uint16_t, maxRow, "", "Highest row"),
              (std::uint16_t, minCol, "", "Lowest column"),
              (std::uint16_t, maxCol, "", "Highest column"),
              (std::uint32_t, size, "", "Number of pixels"),
              (std::uint32_t, charge, "e", "Summed charge, saturating"),
              (float, imbalanceX, "", "Charge in the last row minus the first, over their sum"),
              (float, imbalanceY, "", "Charge in the last column minus the first, over their sum"),
              (std::uint8_t, eighthsX, "", "Whole eighths in the magnitude of imbalanceX"),
              (std::uint8_t, eighthsY, "", "Whole eighths in the magnitude of imbalanceY"));

/// One row for each module of the detector. A digi's cluster, and hit, is row clusModuleStart(moduleInd) + clus.
PIXRECO_TABLE(ModuleClusters,
              (std::uint32_t, clusModuleStart, "", "Where the module's clusters and hits begin"),
              (std::uint32_t, clusInModule, "", "Number of its clusters"));

/// One row for each event.
PIXRECO_TABLE(Counts,
              (std::uint32_t, nModules, "", "Modules with a pixel after calibration"),
              (std::uint32_t, nDigis, "", "Rows of the digi table"),
              (std::uint32_t, nClusters, "", "Clusters that pass the charge cut"));

}  // namespace pixreco
