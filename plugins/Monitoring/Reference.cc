#include "Reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <stdexcept>

#include <pixreco/framework/detail/StoredHistograms.h>

namespace pixreco::monitoring {
namespace {

using HistogramsByName = std::map<std::string, HistogramData>;

[[noreturn]] void refuseReference(const std::filesystem::path& path, const std::string& cause) {
  throw std::runtime_error(fmt::format("{}: this is no reference, since {}", path.string(), cause));
}

/// The label that the Monitor had in the earlier job.
std::string monitorLabelIn(const HistogramsByName& stored, const std::filesystem::path& path) {
  constexpr std::string_view typicalName = ".barrelCharge";
  std::set<std::string> labels;
  for (const auto& [name, histogram] : stored) {
    if (name.ends_with(typicalName)) labels.insert(name.substr(0, name.size() - typicalName.size()));
  }
  if (labels.empty()) refuseReference(path, "it has no histograms of a Monitor");
  if (labels.size() == 1) return *labels.begin();
  if (!labels.contains("monitor"))
    refuseReference(path, fmt::format("none of its Monitors ({}) has the label 'monitor'", fmt::join(labels, ", ")));
  return "monitor";
}

}  // namespace

Reference readReference(const std::filesystem::path& path, std::size_t modules) {
  HistogramsByName stored;
  for (const HistogramData& histogram : detail::storedHistogramsOf(path)) stored[histogram.name] = histogram;
  const std::string label = monitorLabelIn(stored, path);
  // A histogram that the output lacks comes without axes.
  const auto named = [&](const char* name) { return stored[label + '.' + name]; };

  const Sums sums{.events = named("events").entries(),
                  .digis = named("digis"),
                  .hits = named("hits"),
                  .barrelCharge = named("barrelCharge"),
                  .diskCharge = named("diskCharge"),
                  .barrelSize = named("barrelSize"),
                  .diskSize = named("diskSize"),
                  .residualX = named("residualX"),
                  .residualY = named("residualY"),
                  .errors = named("errors")};
  if (sums.events == 0) refuseReference(path, "its Monitor has seen no event");
  if (sums.digis.axes.size() != 1 || sums.digis.axes[0].bins() != modules)
    refuseReference(path, fmt::format("its detector does not have this one's {} modules", modules));
  return {path, sums};
}

}  // namespace pixreco::monitoring
