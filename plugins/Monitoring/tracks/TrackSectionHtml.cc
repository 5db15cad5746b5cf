// Draws the histograms that TrackSection.cc fills.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "Html.h"
#include "ProfilePlot.h"
#include "TrackSection.h"

namespace pixreco::monitoring {
namespace {

/// `counted` is what the entries are, such as tracks.
std::string distribution(const char* title, const char* xLabel, const char* counted, const Histogram1D& histogram) {
  return Plot::outlines(title, xLabel, fmt::format("{} a bin", counted), {{counted, histogram.merged()}}).html();
}

/// One layer's entries in each cell of x, from the underflow to the overflow.
std::vector<std::uint64_t> cellsOfLayer(const HistogramData& histogram, std::uint32_t layer) {
  const std::size_t layerCells = histogram.axes[1].bins() + 2;
  std::vector<std::uint64_t> cells;
  for (std::size_t i = layer + 1; i < histogram.counts.size(); i += layerCells) cells.push_back(histogram.counts[i]);
  return cells;
}

/// The median of these cells, as if the entries were spread evenly within each bin.
std::string medianText(const std::vector<std::uint64_t>& cells, std::uint64_t entries, const Axis& axis) {
  if (entries == 0) return "";
  double toGo = static_cast<double>(entries) / 2 - static_cast<double>(cells.front());
  for (std::uint32_t bin = 0; bin < axis.bins(); ++bin) {
    const auto inBin = static_cast<double>(cells[bin + 1]);
    if (toGo <= inBin) return fmt::format("{:.0f}", std::lerp(axis.edge(bin), axis.edge(bin + 1), toGo / inBin));
    toGo -= inBin;
  }
  return fmt::format("over {:.0f}", axis.high());
}

}  // namespace

std::string TrackSection::html() const {
  if (!connected()) return "";
  return tracksHtml() + verticesHtml() + etaHtml() + layersHtml();
}

std::string TrackSection::tracksHtml() const {
  if (!tracks_.connected()) return "";
  std::string figures = distribution("Transverse momentum", "pt (GeV)", "tracks", trackPt_);
  figures += distribution("Azimuth", "phi (rad)", "tracks", trackPhi_);
  figures += distribution("Fit", "chi2 / ndof", "tracks", trackChi2_);
  figures += distribution("Position along the beam", "zip (cm)", "tracks", trackZip_);
  figures += distribution("Distance from the beam", "tip (µm)", "tracks", trackTip_);
  figures += profilePlot("Distance from the beam, against phi", "mean tip (µm)", trackTipByPhi_.merged()).html();
  return htmlSection("tracks", "Tracks", "A wave in the last plot means that the beam spot is wrong.", figures);
}

std::string TrackSection::verticesHtml() const {
  if (!vertices_.connected()) return "";
  std::string figures = distribution("In an event", "vertices", "events", vertexCount_);
  figures += distribution("Position along the beam", "z (cm)", "vertices", vertexZ_);
  figures += distribution("Tracks of a vertex", "tracks", "vertices", vertexTracks_);
  return htmlSection("vertices", "Vertices", "", figures);
}

std::string TrackSection::etaHtml() const {
  std::string figures;
  if (tracks_.connected()) {
    figures += distribution("Tracks", "eta", "tracks", trackEta_);
    figures += profilePlot("Hits of a track", "mean hits", trackHitsByEta_.merged()).html();
    figures += profilePlot("Transverse momentum, below 10 GeV", "mean pt (GeV)", trackPtByEta_.merged()).html();
  }
  figures += profilePlot("Cluster charge in the barrel", "mean charge (electrons)", barrelChargeByEta_.merged()).html();
  figures += profilePlot("Cluster length in the barrel", "mean length (pixels)", barrelLengthByEta_.merged()).html();
  figures += profilePlot("Cluster charge in the disks", "mean charge (electrons)", diskChargeByEta_.merged()).html();
  return htmlSection("eta", "Against eta", "A hit's eta is that of the line from the beam spot.", figures);
}

std::string TrackSection::layersHtml() const {
  constexpr double width = 440;
  constexpr double height = 300;
  const HistogramData charge = layerCharge_.merged();
  std::string figures = Plot::heatMap("Hits against eta", "hits a bin", layerEta_.merged(), width, height).html();
  figures += Plot::heatMap("Cluster charge", "hits a bin", charge, width, height).html();

  std::vector<std::vector<std::string>> rows = {{"index", "layer", "hits", "median charge (e)"}};
  for (std::uint32_t layer = 0; layer < layerNames_.size(); ++layer) {
    const std::vector<std::uint64_t> cells = cellsOfLayer(charge, layer);
    const std::uint64_t hits = std::reduce(cells.begin(), cells.end());
    rows.push_back(
        {std::to_string(layer), layerNames_[layer], std::to_string(hits), medianText(cells, hits, charge.axes[0])});
  }
  return htmlSection("layers", "By layer", "", figures + htmlTable(rows));
}

}  // namespace pixreco::monitoring
