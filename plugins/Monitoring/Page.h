#pragma once

#include <string>

#include "Outliers.h"
#include "PageTop.h"

namespace pixreco::monitoring {

/// One HTML file, which has no scripts and refers to nothing else.
std::string renderPage(const PageFacts& facts, const Geometry& geometry, const Sums& sums, const Outliers& outliers);

}  // namespace pixreco::monitoring
