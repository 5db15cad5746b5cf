#include <fmt/format.h>

#include <stdexcept>

#include <pixreco/framework/detail/StoredHistograms.h>

#include "StoredOutput.h"
#include "histogram/HistogramSet.h"

namespace pixreco::detail {

std::vector<HistogramData> storedHistogramsOf(const std::filesystem::path& output) {
  const std::unique_ptr<TableReader> reader = openReader(output);
  try {
    return loadHistograms(reader->metadata.state);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", output.string(), error.what()));
  }
}

}  // namespace pixreco::detail
