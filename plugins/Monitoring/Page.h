#pragma once

#include <filesystem>

#include "Outliers.h"

namespace pixreco::monitoring {

/// How every page begins, by which an earlier one is known.
constexpr std::string_view pageStart = "<!doctype html>\n<!-- pixreco monitoring page -->\n";

struct PageFacts {
  std::string title;
  std::vector<std::filesystem::path> inputs;
  bool complete, hasTruth;
};

/// One HTML file without scripts, which refers to nothing else.
std::string renderPage(const PageFacts& facts, const Layout& layout, const Histograms& sums,
                       const std::vector<Outlier>& outliers);

}  // namespace pixreco::monitoring
