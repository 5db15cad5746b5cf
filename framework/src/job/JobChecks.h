#pragma once

#include "graph/Setup.h"

namespace pixreco::detail {

/// Throws a ConfigurationError if an option does not go with the job's modules, outputs or ranks.
void checkOptions(const Options& options, const Graph& graph, const Setup& setup);

/// Whether the node is a module that writes files of its own.
bool writesOwnFiles(const Node& node);

}  // namespace pixreco::detail
