#include "Plan.h"

#include <set>

namespace pixreco::detail {
namespace {

/// Works in rounds. Each round takes all modules that can run without a wait for the GPU, and then waits once.
class Planner {
 public:
  explicit Planner(const Graph& graph) : graph_(graph), waiting_(graph.nodes().begin(), graph.nodes().end()) {}

  std::vector<Step> plan() && {
    while (addAllThatCanRun()) {
      if (gpuBusy_) addDownload();
    }
    addConsumers(Kind::Analyzer, Step::Action::Analyze);
    addConsumers(Kind::Writer, Step::Action::Write);
    return std::move(steps_);
  }

 private:
  /// Returns false if there was none.
  bool addAllThatCanRun() {
    std::vector<const Node*> stillWaiting;
    for (const Node* node : waiting_) {
      // An analyser on the GPU runs later, but its inputs are made ready here, where a failure can still be retried.
      const bool hasRepeatableWork = node->produces() || node->onGpu;
      if (hasRepeatableWork && canRun(*node)) {
        add(*node);
      } else {
        stillWaiting.push_back(node);
      }
    }
    const bool anyAdded = stillWaiting.size() < waiting_.size();
    waiting_ = std::move(stillWaiting);
    return anyAdded;
  }

  /// A copy to the GPU needs no wait, so a module there can also take what is on the host.
  bool canRun(const Node& node) const {
    return std::ranges::all_of(node.needs(), [&](std::uint32_t product) {
      return onHost_.contains(product) || (node.onGpu && onGpu_.contains(product));
    });
  }

  void add(const Node& node) {
    if (node.onGpu) {
      addUpload(node);
      gpuBusy_ = true;
    }
    if (node.produces()) {
      steps_.push_back({Step::Action::Produce, node.label, &node});
    } else if (node.gated()) {
      steps_.push_back({.action = Step::Action::Select, .name = "select for " + node.label, .selectsFor = &node});
    }
    std::set<std::uint32_t>& side = node.onGpu ? onGpu_ : onHost_;
    for (const Port* output : node.declared().outputs) side.insert(output->product);
  }

  void addUpload(const Node& node) {
    Step step{Step::Action::Upload, "copy to GPU"};
    for (const std::uint32_t product : node.needs()) {
      if (!onGpu_.contains(product)) step.products.push_back(product);
    }
    if (step.products.empty()) return;
    onGpu_.insert(step.products.begin(), step.products.end());
    steps_.push_back(std::move(step));
  }

  bool isWantedOnHost(std::uint32_t product) const {
    const bool isTallied = graph_.products()[product].port->tally.column != nullptr;
    return isTallied || std::ranges::any_of(waiting_, [&](const Node* node) {
             return !node->onGpu && std::ranges::count(node->needs(), product) > 0;
           });
  }

  /// Fetches all that is ready on the GPU and will be needed on the host.
  void addDownload() {
    Step step{Step::Action::Download, "copy to host"};
    for (const std::uint32_t product : onGpu_) {
      if (!onHost_.contains(product) && isWantedOnHost(product)) step.products.push_back(product);
    }
    onHost_.insert(step.products.begin(), step.products.end());
    steps_.push_back(std::move(step));
    gpuBusy_ = false;
  }

  void addConsumers(Kind kind, Step::Action action) {
    for (const Node* node : graph_.nodes()) {
      if (node->type->kind == kind) steps_.push_back({action, node->label, node});
    }
  }

  const Graph& graph_;
  std::vector<const Node*> waiting_;
  std::vector<Step> steps_;
  std::set<std::uint32_t> onHost_;
  std::set<std::uint32_t> onGpu_;
  bool gpuBusy_ = false;  // Work has been enqueued since the last wait.
};

}  // namespace

std::vector<Step> makePlan(const Graph& graph) { return Planner(graph).plan(); }

}  // namespace pixreco::detail
