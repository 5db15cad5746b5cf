#include <fmt/format.h>

#include <set>

#include "CommandLine.h"
#include "graph/ConditionsStore.h"
#include "graph/Plan.h"

namespace pixreco::command {
namespace {

using detail::Node;
using detail::Product;
using detail::Step;

// Labels and type names are plain words, so they need no escaping.

void printCopy(const Step& step, const Product& product) {
  fmt::print("  \"{0}\" [label=\"{1}\", shape=cds, fillcolor=khaki];\n  \"{2}\" -> \"{0}\" [label=\"{3}\"];\n",
             "copy " + product.name, step.name, product.producer->label, product.port->name);
}

void printModule(const Node& node, const detail::Graph& graph) {
  fmt::print("  \"{0}\" [label=\"{0}\\n{1} ({2})\", fillcolor={3}];\n", node.label, node.type->name,
             node.onGpu ? "cuda" : "cpu", node.onGpu ? "palegreen" : "lightblue");
  for (const std::uint32_t index : node.needs()) {
    const Product& product = graph.products()[index];
    const bool copied = product.producer->onGpu != node.onGpu;
    fmt::print("  \"{}\" -> \"{}\" [label=\"{}\"{}];\n", copied ? "copy " + product.name : product.producer->label,
               node.label, product.port->name, index == node.gate.product ? ", style=dashed" : "");
  }
  std::set<std::string> conditions;
  for (const detail::ConditionSlot* slot : node.declared().conditions) {
    if (!slot->derive && slot->index != detail::unconnected) conditions.insert(detail::nameOf(*slot->type));
  }
  for (const std::string& name : conditions) {
    fmt::print(
        "  \"condition {0}\" [label=\"{0}\", shape=note, fillcolor=white];\n  \"condition {0}\" -> \"{1}\" "
        "[style=dotted];\n",
        name, node.label);
  }
}

}  // namespace

int graph(const Arguments& arguments) {
  CommandLine line(
      "graph CONFIG [flags] | dot -Tsvg > graph.svg\n\n"
      "Prints the data flow. It reads no events or conditions, and --backend cuda needs no GPU.");
  line.addJobFlags({"data", "backend", "output"});
  if (!line.parse(arguments)) return 0;

  const detail::Configuration configuration = line.configuration();
  detail::Options options;
  configureAll(options, configuration.section("options"));
  const bool preferGpu = *options.backend == "cuda" || (*options.backend == "auto" && !gpu::whyUnavailable());
  const JobInfo job{};
  factsOf(job).data = *options.data;
  const detail::Graph graph(configuration, options, job, {preferGpu});
  const detail::ConditionsStore conditions(graph);

  fmt::print("digraph pixreco {{\n  node [shape=box, style=filled];\n");
  for (const Step& step : makePlan(graph)) {
    if (step.node != nullptr) printModule(*step.node, graph);
    for (const std::uint32_t product : step.products) printCopy(step, graph.products()[product]);
  }
  fmt::print("}}\n");
  return 0;
}

}  // namespace pixreco::command
