#pragma once

#include <optional>
#include <string>

#include "Outliers.h"
#include "PageTop.h"
#include "Reference.h"

namespace pixreco::monitoring {

/// The parts of the page that only some jobs have, as HTML.
struct OptionalParts {
  std::string link;
  std::string keyFigures;
  std::string tracks;
  std::string validation;
  std::string channels;
  std::string trends;
};

struct PageContents {
  const Geometry& geometry;
  const Sums& sums;
  const JobMasks& masks;
  const Outliers& outliers;
  const std::optional<Reference>& reference;
};

/// One HTML file, which has no scripts and loads nothing else.
std::string renderPage(const PageFacts& facts, const PageContents& contents, const OptionalParts& parts);

}  // namespace pixreco::monitoring
