// The histograms of all analysers of a job. No stream may be running while these are called.
#pragma once

#include "HistogramSet.h"
#include "graph/Graph.h"

namespace pixreco::detail {

/// Whether any module declares a histogram.
bool hasHistograms(const Graph& graph);

/// Their contents so far, each named LABEL.NAME, or LABEL if its own name is empty. Call it once before the first
/// event, when the conditions are loaded: it throws a ConfigurationError if a name is unfit or taken twice.
HistogramSet collectHistograms(const Graph& graph);

/// Adds the contents from before a resume, or from another rank. Throws unless they are the job's histograms.
void addEarlierHistograms(const Graph& graph, const HistogramSet& earlier);

}  // namespace pixreco::detail
