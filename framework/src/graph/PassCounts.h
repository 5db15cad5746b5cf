#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <pixreco/framework/Archive.h>

namespace pixreco::detail {

class Graph;
struct Totals;

/// The events that a filter or an output has seen, and those of them that it has passed.
struct PassCount {
  void serialize(Archive& archive) { archive(name, isOutput, seen, passed); }

  std::string name;  ///< a label, an expression, or an output's key in the configuration
  bool isOutput = false;
  std::uint64_t seen = 0;
  std::uint64_t passed = 0;
};

/// The filters come first, each after those that it needs, and then the outputs.
std::vector<PassCount> passCountsOf(const Graph& graph, const Totals& totals);

/// The counts in the state that saveState gave for a file. An output of the first release has none.
std::vector<PassCount> passCountsIn(std::string_view saved, const std::filesystem::path& file);

/// Adds each count to the one of the same name.
void addPassCounts(std::vector<PassCount>& sums, const std::vector<PassCount>& more);

/// A table for a summary. It is empty if there is no filter.
std::string passCountsText(const std::vector<PassCount>& counts);

}  // namespace pixreco::detail
