// The function on which _histograms.py is built.
#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "Bindings.h"
#include "histogram/HistogramSet.h"
#include "storage/StoredOutput.h"

namespace pixreco::python {
namespace {

struct SummedOutputs {
  detail::HistogramSet histograms;
  std::vector<std::filesystem::path> incomplete;
};

/// The sum is made here, where a profile's sums are still exact.
SummedOutputs sumHistogramsOf(const std::vector<std::filesystem::path>& paths) {
  const nb::gil_scoped_release withoutGil;
  detail::loadPlugins();
  SummedOutputs sum;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const detail::StoredOutput output(paths[i]);
    if (!output.metadata().complete) sum.incomplete.push_back(paths[i]);
    try {
      const detail::HistogramSet own = detail::loadHistograms(output.metadata().state);
      if (i > 0 && own.empty() != sum.histograms.empty())
        throw std::runtime_error(fmt::format("only one of this and {} has histograms", paths.front().string()));
      detail::addHistograms(sum.histograms, own);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}: {}", paths[i].string(), error.what()));
    }
  }
  return sum;
}

/// Python makes arrays of these.
template <class T>
nb::bytes rawBytesOf(const std::vector<T>& values) {
  return nb::bytes(values.data(), values.size() * sizeof(T));
}

nb::dict describeHistogram(const HistogramData& histogram) {
  nb::list axes;
  for (const Axis& axis : histogram.axes)
    axes.append(nb::make_tuple(textOf(axis.title()), rawBytesOf(axis.edges()), axis.isUniform()));
  nb::dict fields;
  fields["name"] = textOf(histogram.name);
  fields["title"] = textOf(histogram.title);
  fields["axes"] = axes;
  fields["counts"] = rawBytesOf(histogram.counts);
  fields["sums"] = rawBytesOf(histogram.sums());
  fields["squared_deviations"] = rawBytesOf(histogram.sumsOfSquaredDeviations());
  fields["refused"] = histogram.refused;
  return fields;
}

}  // namespace

void bindHistograms(nb::module_& module) {
  module.def("histograms", [](const std::vector<std::filesystem::path>& paths) {
    const SummedOutputs sum = sumHistogramsOf(paths);
    nb::list histograms;
    for (const HistogramData& histogram : sum.histograms) histograms.append(describeHistogram(histogram));
    return nb::make_tuple(histograms, sum.incomplete);
  });
}

}  // namespace pixreco::python
