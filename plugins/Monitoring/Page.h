#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "Outliers.h"

namespace pixreco::monitoring {

/// Every page begins like this. That is how a job knows an earlier page, which it may replace.
constexpr std::string_view pageStart = "<!doctype html>\n<!-- pixreco monitoring page -->\n";

/// What the page says about the job.
struct PageFacts {
  std::string title;
  std::vector<std::filesystem::path> inputs;
  bool complete;
};

/// One HTML file, which has no scripts and refers to nothing else.
std::string renderPage(const PageFacts& facts, const Geometry& geometry, const Sums& sums, const Outliers& outliers);

}  // namespace pixreco::monitoring
