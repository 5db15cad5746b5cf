#include "JobHistograms.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>

#include <pixreco/framework/detail/HistogramBase.h>

namespace pixreco::detail {
namespace {

struct BookedHistogram {
  HistogramBase* member;
  HistogramData contents;
};

/// The name becomes that of a file, a group or a key, in every format.
void checkHistogramName(const Node& node, const std::string& name) {
  const auto isFit = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (std::ranges::all_of(name, isFit)) return;
  node.settings->fail(fmt::format("{} calls a histogram '{}'; use only letters, digits and _", node.type->name, name));
}

/// By the name that they have in an output.
std::map<std::string, BookedHistogram> bookedHistograms(const Graph& graph) {
  std::map<std::string, BookedHistogram> booked;
  for (const Node* node : graph.nodes()) {
    for (HistogramBase* member : node->declared().histograms) {
      HistogramData contents = member->merged();
      if (contents.axes.empty()) continue;
      const std::string ownName = contents.name;
      checkHistogramName(*node, ownName);
      const std::string name = ownName.empty() ? node->label : node->label + '.' + ownName;
      if (booked.contains(name))
        node->settings->fail(fmt::format("{} has two histograms called '{}'", node->type->name, ownName));
      contents.name = name;
      booked[name] = {member, std::move(contents)};
    }
  }
  return booked;
}

}  // namespace

bool hasHistograms(const Graph& graph) {
  return std::ranges::any_of(graph.nodes(), [](const Node* node) { return !node->declared().histograms.empty(); });
}

HistogramSet collectHistograms(const Graph& graph) {
  HistogramSet set;
  for (auto& [name, histogram] : bookedHistograms(graph)) set.push_back(std::move(histogram.contents));
  return set;
}

void addEarlierHistograms(const Graph& graph, const HistogramSet& earlier) {
  const std::map<std::string, BookedHistogram> booked = bookedHistograms(graph);
  for (const HistogramData& saved : earlier) {
    if (!booked.contains(saved.name))
      throw std::runtime_error(fmt::format("the histogram '{}' was saved, but the job no longer has it", saved.name));
  }
  for (const auto& [name, histogram] : booked) {
    const HistogramData* saved = findHistogram(earlier, name);
    if (saved == nullptr) {
      throw std::runtime_error(fmt::format(
          "the histogram '{}' was not saved for the events done so far, so the job has to start again", name));
    }
    addEarlier(*histogram.member, *saved);
  }
}

}  // namespace pixreco::detail
