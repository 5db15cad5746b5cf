#include "Histograms.h"

#include "Attributes.h"

namespace pixreco::hdf5 {
namespace {

template <class T>
void writeArray(hid_t group, const std::string& name, hid_t shape, const std::vector<T>& values) {
  const Handle type = typeOf(detail::columnType<T>());
  Handle dataSet = H5Dcreate2(group, name.c_str(), type, shape, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  checked(H5Dwrite(dataSet, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  dataSet.close();
}

void writeHistogram(hid_t group, const HistogramData& histogram) {
  setText(group, "title", histogram.title);
  std::vector<hsize_t> cells;
  for (const Axis& axis : histogram.axes) {
    const std::string letter = cells.empty() ? "x" : "y";
    const std::vector<double> edges = axis.edges();
    writeArray(group, letter + "Edges", listOf(edges.size()), edges);
    setText(group, (letter + "Title").c_str(), axis.title());
    cells.push_back(axis.bins() + 2);  // with the underflow and the overflow
  }
  const Handle shape = H5Screate_simple(static_cast<int>(cells.size()), cells.data(), nullptr);
  writeArray(group, "counts", shape, histogram.counts);
  if (!histogram.isProfile()) return;
  writeArray(group, "sums", shape, histogram.sums());
  writeArray(group, "sumsOfSquares", shape, histogram.sumsOfSquares());
}

}  // namespace

void writeHistograms(hid_t file, const std::vector<HistogramData>& histograms) {
  if (histograms.empty()) return;
  std::string name = "histograms";
  while (checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) > 0) name += '_';  // A table may have that name.
  Handle all = createGroup(file, name);
  for (const HistogramData& histogram : histograms) {
    Handle group = createGroup(all, histogram.name);
    writeHistogram(group, histogram);
    group.close();
  }
  all.close();
}

}  // namespace pixreco::hdf5
