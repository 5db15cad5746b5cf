#include "JobChecks.h"

#include <fmt/format.h>

#include "graph/Totals.h"

namespace pixreco::detail {
namespace {

/// Both MPI and --resume divide a job's events among processes, and add up what each has seen.
void checkDivisible(const Graph& graph, const char* divider) {
  if (const Node* node = findUnsavable(graph)) {
    node->settings->fail(
        fmt::format("{} has a State that an Archive cannot save, as {} needs", node->type->name, divider));
  }
  for (const Node* node : graph.nodes()) {
    if (!writesOwnFiles(*node)) continue;
    node->settings->fail(
        fmt::format("{} writes files of its own, which with {} would lack events", node->type->name, divider));
  }
}

}  // namespace

bool writesOwnFiles(const Node& node) {
  return node.type->kind == Kind::Writer && dynamic_cast<const Outputs*>(node.module.get()) == nullptr;
}

void checkOptions(const Options& options, const Graph& graph, const Setup& setup) {
  const auto isStored = [](const std::shared_ptr<Outputs>& output) { return output->format() != nullptr; };
  const bool hasOutput = std::ranges::any_of(graph.outputs(), isStored);
  const bool ranksShareOutput = setup.ranks > 1 && !*options.outputPerRank;

  const auto requireOwnOutput = [&](const ParameterBase& option) {
    if (!hasOutput) option.fail("this needs an output; give one with --output");
    if (ranksShareOutput) option.fail("this does not work under MPI; use --shard, or add --output-per-rank");
  };
  if (*options.rollover) requireOwnOutput(options.rollover);
  if (*options.resume) requireOwnOutput(options.resume);
  if (*options.outputPerRank) requireOwnOutput(options.outputPerRank);
  if (*options.duration && hasOutput && ranksShareOutput)
    options.duration.fail("the ranks would end at different events, so with an output give --max-events instead");

  if (setup.ranks > 1) checkDivisible(graph, "MPI");
  if (*options.resume) checkDivisible(graph, "--resume");
}

}  // namespace pixreco::detail
