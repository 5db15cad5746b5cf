// Prints a job's data flow in the DOT language of Graphviz.
#include <boost/algorithm/string/replace.hpp>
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

/// Text as a string of DOT. A table's name may come from a file, so it can have any character.
std::string dotString(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  boost::replace_all(text, "\n", "\\n");
  return '"' + text + '"';
}

void printBox(const std::string& name, const std::string& text, const std::string& style) {
  fmt::print("  {} [label={}, {}];\n", dotString(name), dotString(text), style);
}

void printArrow(const std::string& from, const std::string& to, const std::string& attributes) {
  fmt::print("  {} -> {} [{}];\n", dotString(from), dotString(to), attributes);
}

std::string boxOfCopy(const Product& product) { return "copy " + product.name; }

std::string arrowLabel(const Product& product) { return "label=" + dotString(product.port->name); }

/// Shows the step that copies a product to or from the GPU.
void printCopy(const Step& step, const Product& product) {
  printBox(boxOfCopy(product), step.name, "shape=cds, fillcolor=khaki");
  printArrow(product.producer->label, boxOfCopy(product), arrowLabel(product));
}

void printInputArrows(const Node& node, const detail::Graph& graph) {
  for (const std::uint32_t index : node.needs()) {
    const Product& product = graph.products()[index];
    const bool isCopied = product.producer->onGpu != node.onGpu;
    const std::string from = isCopied ? boxOfCopy(product) : product.producer->label;
    const bool isFilterDecision = index == node.gate.product;
    printArrow(from, node.label, arrowLabel(product) + (isFilterDecision ? ", style=dashed" : ""));
  }
}

void printConditionArrows(const Node& node) {
  std::set<std::string> conditions;
  for (const detail::ConditionSlot* slot : node.declared().conditions) {
    if (!slot->derive && slot->index != detail::unconnected) conditions.insert(detail::nameOf(*slot->type));
  }
  for (const std::string& name : conditions) {
    const std::string box = "condition " + name;
    printBox(box, name, "shape=note, fillcolor=white");
    printArrow(box, node.label, "style=dotted");
  }
}

void printModule(const Node& node, const detail::Graph& graph) {
  const std::string text = fmt::format("{}\n{} ({})", node.label, node.type->name, node.onGpu ? "cuda" : "cpu");
  printBox(node.label, text, node.onGpu ? "fillcolor=palegreen" : "fillcolor=lightblue");
  printInputArrows(node, graph);
  printConditionArrows(node);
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
  JobInfo job{};
  factsOf(job).data = *options.data;
  const detail::Graph graph(configuration, options, job, {preferGpu});
  const detail::ConditionsStore conditions(graph);  // This connects the modules to their conditions.

  fmt::print("digraph pixreco {{\n  node [shape=box, style=filled];\n");
  for (const Step& step : makePlan(graph)) {
    if (step.node != nullptr) printModule(*step.node, graph);
    for (const std::uint32_t product : step.products) printCopy(step, graph.products()[product]);
  }
  fmt::print("}}\n");
  return 0;
}

}  // namespace pixreco::command
