#include "ErrorPlots.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include <pixreco/DataFormats/FedErrors.h>

#include "Html.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

struct ErrorCount {
  std::uint32_t fed;
  std::uint32_t type;
  std::uint64_t count;
};

const char* nameOfError(std::uint32_t type) {
  using enum FedErrorType;
  static const std::map<FedErrorType, const char*> names = {{MaskedChannel, "masked channel"},
                                                            {FifoNearlyFull, "FIFO nearly full"},
                                                            {Timeout, "timeout"},
                                                            {TbmTrailer, "TBM trailer"},
                                                            {EventNumber, "event number"},
                                                            {WrongFedId, "wrong FED id"},
                                                            {BadTrailer, "bad trailer"},
                                                            {WrongSize, "wrong size"},
                                                            {InvalidChip, "invalid chip"},
                                                            {InvalidPixel, "invalid pixel"},
                                                            {Crc, "CRC"},
                                                            {Overflow, "overflow"}};
  const auto found = names.find(static_cast<FedErrorType>(type));
  return found != names.end() ? found->second : "";
}

/// The bins that are not empty, by FED and then by type.
std::vector<ErrorCount> errorCountsIn(const HistogramData& byFedAndType) {
  const Axis& feds = byFedAndType.axes[0];
  const Axis& types = byFedAndType.axes[1];
  std::vector<ErrorCount> errors;
  for (std::uint32_t fedBin = 0; fedBin < feds.bins(); ++fedBin) {
    for (std::uint32_t typeBin = 0; typeBin < types.bins(); ++typeBin) {
      const auto fed = static_cast<std::uint32_t>(feds.edge(fedBin));
      const auto type = static_cast<std::uint32_t>(types.edge(typeBin));
      const std::uint64_t count = byFedAndType.count(fedBin, typeBin);
      if (count > 0) errors.push_back({fed, type, count});
    }
  }
  return errors;
}

std::string errorMap(const std::vector<ErrorCount>& errors) {
  constexpr double margin = 4.5;
  const std::uint32_t lowestType = std::ranges::min(errors, {}, &ErrorCount::type).type;
  const std::uint32_t highestType = std::ranges::max(errors, {}, &ErrorCount::type).type;
  const std::uint64_t highestCount = std::ranges::max(errors, {}, &ErrorCount::count).count;
  Plot plot("By FED and type", {"FED id", errors.front().fed - margin, errors.back().fed + margin},
            {"error type", lowestType - margin, highestType + margin}, 908, 320);
  plot.setColours("errors", static_cast<double>(highestCount), Plot::Scale::Logarithmic);
  for (const auto& [fed, type, count] : errors) {
    plot.box({fed - 0.5, type - 0.5}, {fed + 0.5, type + 0.5}, plot.colourOf(static_cast<double>(count)),
             fmt::format("FED {}, {}: {}", fed, nameOfError(type), count));
  }
  return plot.html();
}

std::string errorTable(const std::vector<ErrorCount>& errors) {
  std::map<std::uint32_t, std::uint64_t> byType;
  for (const ErrorCount& error : errors) byType[error.type] += error.count;
  std::vector<std::vector<std::string>> rows = {{"type", "meaning", "errors"}};
  for (const auto& [type, count] : byType)
    rows.push_back({std::to_string(type), nameOfError(type), std::to_string(count)});
  return htmlTable(rows);
}

}  // namespace

std::string errorPlots(const HistogramData& byFedAndType) {
  const std::vector<ErrorCount> errors = errorCountsIn(byFedAndType);
  if (errors.empty()) return "";
  return errorMap(errors) + errorTable(errors);
}

}  // namespace pixreco::monitoring
