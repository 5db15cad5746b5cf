#pragma once

#include "Graph.h"

namespace pixreco::detail {

struct Step {
  enum class Action {
    Produce,   ///< runs a module, on the host or the GPU
    Upload,    ///< copies products to the GPU
    Download,  ///< waits for the GPU, and copies products to the host
    Analyze,
    Write,
  };

  Action action;
  std::string name;
  const Node* node = nullptr;
  std::vector<std::uint32_t> products = {};

  bool enqueues() const { return node != nullptr ? node->onGpu : true; }
};

/// What a stream does with each batch, in order. Steps that can be run again come first, then the analysers, then the
/// writers. Modules are ordered so that the host waits for the GPU as seldom as possible.
std::vector<Step> makePlan(const Graph& graph);

}  // namespace pixreco::detail
