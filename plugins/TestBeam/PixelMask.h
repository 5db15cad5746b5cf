// The pixels that are masked, and those that should be.
#pragma once

#include <string>
#include <vector>

#include <pixreco/conditions/detail/MaskedChannels.h>

#include "Findings.h"

namespace pixreco::testBeam {

/// Takes the masked pixels out of the maps, and counts them.
void leaveOutMasked(const detail::MaskedPixels& masked, Findings& findings);

void findHotPixels(Findings& findings);

/// A file for `noisyPixelsFile` with both kinds, so that it can take the place of the job's mask.
std::string maskText(std::vector<monitoring::HotPixel> hot, const detail::MaskedPixels& masked);

}  // namespace pixreco::testBeam
