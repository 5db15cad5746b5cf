#include "FaultTables.h"

#include <fmt/format.h>

#include "DetectorPlots.h"
#include "Html.h"

namespace pixreco::monitoring {
namespace {

std::string outlierTable(const Geometry& geometry, const char* kind, const std::vector<Outlier>& outliers) {
  FaultTable table(geometry, kind, {"digis", "its peers' median", "hits", "expected"});
  for (const Outlier& outlier : outliers)
    table.add(outlier.module, {std::to_string(outlier.digis), std::to_string(outlier.usualDigis),
                               std::to_string(outlier.hits), std::to_string(outlier.expectedHits)});
  return table.html();
}

std::string outliersNote(const Outliers& outliers, const JobMasks& masks) {
  if (masks.chips.regional) return "Only regions were unpacked, so the modules cannot be compared.";
  std::string note = outliers.dead.empty() && outliers.hot.empty() ? "None is dead or hot. " : "";
  note +=
      "A dead module has no digi where its peers have many. A hot one has over four times their hits, or over four "
      "times their digis beside those of one cluster.";
  if (outliers.tooQuietToTell > 0)
    note += fmt::format(" There are too few events to tell whether {} modules are dead.", outliers.tooQuietToTell);
  return note;
}

}  // namespace

FaultTable::FaultTable(const Geometry& geometry, const std::string& kind, const std::vector<std::string>& headings)
    : geometry_(geometry), layerNames_(layerNames(geometry)) {
  const bool hasOnlineNames = geometry.sensors() == Geometry::Sensors::Phase1;
  std::vector<std::string> row = {kind, "detector id", hasOnlineNames ? "online name" : "layer"};
  row.insert(row.end(), headings.begin(), headings.end());
  rows_.push_back(row);
}

void FaultTable::add(std::uint32_t module, const std::vector<std::string>& cells) {
  if (rows_.size() > mostRows) {
    ++rowsLeftOut_;
    return;
  }
  const ModuleGeometry& place = geometry_.modules()[module];
  const std::string onlineName = onlineNameOf(geometry_, module);
  std::vector<std::string> row = {std::to_string(module), std::to_string(place.detId),
                                  onlineName.empty() ? layerNames_[place.layer] : onlineName};
  row.insert(row.end(), cells.begin(), cells.end());
  rows_.push_back(row);
}

std::string FaultTable::html() const {
  if (rows_.size() == 1) return "";
  std::vector<std::vector<std::string>> rows = rows_;
  if (rowsLeftOut_ > 0) rows.push_back({fmt::format("and {} more", rowsLeftOut_)});
  return htmlTable(rows);
}

std::string outliersSection(const Geometry& geometry, const Outliers& outliers, const JobMasks& masks) {
  FaultTable masked(geometry, "masked module", {});
  for (const std::uint32_t module : outliers.masked) masked.add(module, {});
  std::string tables = outlierTable(geometry, "dead module", outliers.dead);
  tables += outlierTable(geometry, "hot module", outliers.hot);
  tables += masked.html();
  return htmlSection("outliers", "Dead, hot and masked modules", outliersNote(outliers, masks), tables);
}

}  // namespace pixreco::monitoring
