#pragma once

#include "Graph.h"

namespace pixreco::detail {

struct Step {
  enum class Action {
    Produce,   ///< runs a producer, on the host or the GPU
    Upload,    ///< copies products to the GPU
    Select,    ///< applies the `when` of an analyser on the GPU to its inputs
    Download,  ///< waits for the GPU, and copies products to the host
    Analyze,
    Write,
  };

  /// Whether the step gives the GPU work.
  bool enqueues() const { return node == nullptr || node->onGpu; }
  /// Whether it has no side effects, so that it may run again for the same events.
  bool isRepeatable() const { return action != Action::Analyze && action != Action::Write; }

  Action action;
  std::string name;
  const Node* node = nullptr;  ///< the module that it runs, if any
  std::vector<std::uint32_t> products = {};
  const Node* selectsFor = nullptr;
};

/// What a stream does with each batch, in order. The repeatable steps come first, then the analysers, then the
/// writers. Modules are ordered so that the host waits for the GPU as seldom as possible.
std::vector<Step> makePlan(const Graph& graph);

}  // namespace pixreco::detail
