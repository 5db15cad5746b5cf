#pragma once

#include <string>

#include "Findings.h"
#include "PageTop.h"

namespace pixreco::testBeam {

/// One HTML file, which has no scripts and loads nothing else.
std::string renderPage(const monitoring::PageFacts& facts, const Findings& findings);

}  // namespace pixreco::testBeam
