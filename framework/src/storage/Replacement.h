// A job that is to replace an old output first writes its own under another name, and moves it over the old one only
// when it is complete. So a job that fails, is stopped or is killed leaves the old output whole, and its own beside it.
#pragma once

#include "OutputParts.h"

namespace pixreco::detail {

/// Whether the job must write to `target.unfinished()`, because it replaces an old output or resumes a job that did.
bool replacesOldOutput(const OutputParts& target, const Provenance& provenance, const Options& options);

/// Throws a ConfigurationError if the job may not replace what is at the target, or at its unfinished place.
void checkReplacement(const OutputParts& target, const Provenance& provenance, const JobFiles& files);

/// Moves the first parts from the unfinished place over the target's, and removes the target's other parts.
void replaceOldOutput(const OutputParts& target, std::uint64_t parts, const JobFiles& files);

}  // namespace pixreco::detail
