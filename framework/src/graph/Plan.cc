#include "Plan.h"

#include <set>

namespace pixreco::detail {
namespace {

class Planner {
 public:
  explicit Planner(const Graph& graph) : graph_(graph) {}

  std::vector<Step> plan() && {
    std::vector<const Node*> waiting(graph_.nodes().begin(), graph_.nodes().end());
    for (bool progress = true; progress;) {
      progress = std::erase_if(waiting, [&](const Node* node) { return tryToProduce(*node); }) > 0;
      if (progress) download(waiting);
    }
    for (const auto& [kind, action] :
         {std::pair(Kind::Analyzer, Step::Action::Analyze), {Kind::Writer, Step::Action::Write}}) {
      for (const Node* node : waiting) {
        if (node->type->kind == kind) steps_.push_back({action, node->label, node});
      }
    }
    return std::move(steps_);
  }

 private:
  bool tryToProduce(const Node& node) {
    if (!node.produces()) return false;
    std::vector<std::uint32_t> uploads;
    for (const std::uint32_t product : node.needs()) {
      if ((node.onGpu ? onGpu_ : onHost_).contains(product)) continue;
      if (!onHost_.contains(product)) return false;
      uploads.push_back(product);
    }
    if (!uploads.empty()) steps_.push_back({Step::Action::Upload, "copy to GPU", nullptr, uploads});
    onGpu_.insert(uploads.begin(), uploads.end());
    steps_.push_back({Step::Action::Produce, node.label, &node});
    for (const Port* output : node.declared().outputs) (node.onGpu ? onGpu_ : onHost_).insert(output->product);
    gpuBusy_ = gpuBusy_ || node.onGpu;
    return true;
  }

  /// Fetches all that is ready on the GPU and will be needed on the host.
  void download(const std::vector<const Node*>& waiting) {
    if (!std::exchange(gpuBusy_, false)) return;
    Step step{Step::Action::Download, "copy to host"};
    for (const std::uint32_t product : onGpu_) {
      const auto wants = [&](const Node* node) {
        return !node->onGpu && std::ranges::count(node->needs(), product) > 0;
      };
      const bool tallied = graph_.products()[product].port->tally.column != nullptr;
      if ((tallied || std::ranges::any_of(waiting, wants)) && onHost_.insert(product).second)
        step.products.push_back(product);
    }
    steps_.push_back(std::move(step));
  }

  const Graph& graph_;
  std::vector<Step> steps_;
  std::set<std::uint32_t> onHost_, onGpu_;
  bool gpuBusy_ = false;
};

}  // namespace

std::vector<Step> makePlan(const Graph& graph) { return Planner(graph).plan(); }

}  // namespace pixreco::detail
