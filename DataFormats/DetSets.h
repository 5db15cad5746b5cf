// Tables for code that thinks in detector ids, as the users of CMSSW's DetSetVector do. Each is in ascending order
// of rawId, so a detector's rows are a slice of it.
#pragma once

#include <algorithm>

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// The pixels of kept clusters, in word order within a detector.
PIXRECO_TABLE(DetDigis,
              (std::uint32_t, rawId, "", "Detector id"),
              (std::uint16_t, row, "", "Row"),
              (std::uint16_t, column, "", "Column"),
              (std::uint16_t, adc, "", "Raw ADC, at most 1023"));

/// Within a detector, clusters are ordered by their lowest row, and then by their number.
PIXRECO_TABLE(DetClusters,
              (std::uint32_t, rawId, "", "Detector id"),
              (std::uint32_t, originalId, "", "Number of the cluster in its module"),
              (std::uint32_t, hit, "", "Row of its hit in the event"),
              (std::uint32_t, firstPixel, "", "Where its pixels begin in the table of cluster pixels"),
              (std::uint32_t, size, "", "Number of pixels"),
              (std::uint32_t, charge, "e", "Summed charge, saturating"),
              (std::uint16_t, minRow, "", "Lowest row"),
              (std::uint16_t, maxRow, "", "Highest row"),
              (std::uint16_t, minCol, "", "Lowest column"),
              (std::uint16_t, maxCol, "", "Highest column"),
              (float, x, "pixel", "Barycentre along the rows"),
              (float, y, "pixel", "Barycentre along the columns"));

/// The pixels of the DetClusters, cluster by cluster, in word order.
PIXRECO_TABLE(ClusterPixels,
              (std::uint16_t, row, "", "Row"),
              (std::uint16_t, column, "", "Column"),
              (std::uint16_t, charge, "e", "Calibrated charge"));

/// The errors of one detector keep their order. Those without a detector come last.
PIXRECO_TABLE(DetErrors,
              (std::uint32_t, rawId, "", "Detector id; 4294967295 if there is none"),
              (std::uint32_t, fed, "", "FED id"),
              (std::uint32_t, type, "", "Error type"),
              (std::uint64_t, word, "", "The offending word"));

/// A list of detectors, each named once.
PIXRECO_TABLE(DetIds, (std::uint32_t, rawId, "", "Detector id"));

/// A row for each error 25, by which a FED says that it has masked one of its links.
PIXRECO_TABLE(DisabledChannels,
              (std::uint32_t, rawId, "", "Detector id"),
              (std::uint32_t, fed, "", "FED id"),
              (std::uint16_t, link, "", "Link"),
              (std::uint16_t, firstChip, "", "Lowest number, in the module, of the link's chips"),
              (std::uint16_t, lastChip, "", "Highest number, in the module, of the link's chips"));

/// The rows of one detector. The view is empty if the detector has none.
template <class T>
View<T> detSet(View<T> table, std::uint32_t rawId) {
  const auto ids = table.rawId();
  const auto [begin, end] = std::equal_range(ids.begin(), ids.end(), rawId);
  return table.slice(begin - ids.begin(), end - begin);
}

/// Calls use(rawId, rows) for each detector that has rows.
template <class T, class Use>
void forEachDetSet(View<T> table, Use use) {
  for (std::uint32_t first = 0; first < table.rows();) {
    const View<T> rows = detSet(table, table.rawId(first));
    use(table.rawId(first), rows);
    first += rows.rows();
  }
}

}  // namespace pixreco
