// Connects each input to the product that the configuration names for it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "Graph.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

std::string typeName(const Port& port) {
  if (port.type != nullptr) return nameOf(*port.type);
  if (port.table != nullptr) return fmt::format("a stored table {}", port.table->name);
  return "a table or a number";
}

/// Two libraries may each have a type of the same name, which C++ takes for one type. So a table's columns are
/// compared too.
bool serves(const Port& output, const Port& input) {
  const bool takesAnyTable = input.type == nullptr;
  if (takesAnyTable) return output.table != nullptr;
  if (output.type != nullptr && *output.type != *input.type) return false;
  if (output.table == nullptr || input.table == nullptr) return output.table == input.table && output.type != nullptr;
  return isSameTable(*output.table, *input.table);
}

/// Says what an output is, for the message that it does not serve an input.
std::string describeOffer(const std::string& name, const Port& output, const Port& input) {
  std::string text = fmt::format("{} is {}", name, typeName(output));
  const bool areTables = output.table != nullptr && input.table != nullptr;
  if (!areTables || input.table->isNumber() || std::string_view(output.table->name) != input.table->name) return text;
  const std::string difference = describeDifference(*output.table, *input.table);
  if (difference.empty()) return text;
  text += fmt::format(" with other columns: {}", difference);
  if (output.type != nullptr) text += "; build both plugins with the same declaration of the table";
  return text;
}

}  // namespace

void Graph::connect(Node& node) {
  for (Port* input : node.declared().inputs) {
    const Setting* reference = node.settings->find(input->name);
    if (reference == nullptr) {
      if (input->optional) continue;
      node.settings->fail(fmt::format("the input '{}' is missing ({})", input->name, input->help));
    }
    input->product = resolve(*reference, reference->as<std::string>(), *input);
    // An Input<AnyTable> learns its columns here.
    if (input->type == nullptr) input->table = products_[input->product].table();
    if (node.onGpu && input->table == nullptr) reference->fail("this input is no table, so it cannot go to the GPU");
  }
  connectGate(node);
}

const Node& Graph::findProducer(const Setting& place, const std::string& text) const {
  const std::string label = text.substr(0, text.find('.'));
  const auto found = std::ranges::find(nodes_, label, &Node::label);
  if (found != nodes_.end()) return *found;

  for (const Product& product : products_) {
    if (text != product.port->name) continue;
    place.fail(fmt::format("'{}' is no label; did you mean '{}'?", text, product.name));
  }
  std::vector<std::string> labels;
  for (const Node& node : nodes_) {
    const bool isExpression = node.label.find(' ') != std::string::npos;
    if (node.produces() && !isExpression) labels.push_back(node.label);
  }
  place.fail(unknownName("label", label, labels));
}

std::uint32_t Graph::resolve(const Setting& place, const std::string& text, const Port& input) const {
  const Node& producer = findProducer(place, text);
  const std::string& label = producer.label;

  std::vector<std::string> names;    // of all the producer's outputs
  std::vector<std::string> offered;  // those that the reference can mean, described
  std::vector<std::uint32_t> fitting;
  for (const Port* output : producer.declared().outputs) {
    const std::string& name = products_[output->product].name;
    names.push_back(name);
    if (text != label && text != name) continue;
    offered.push_back(describeOffer(name, *output, input));
    if (serves(*output, input)) fitting.push_back(output->product);
  }
  const bool isGate = std::string_view(input.name) == "when";
  const std::string noFilter = isGate ? fmt::format("'{}' is no filter: ", text) : "";
  if (names.empty()) place.fail(fmt::format("{}'{}' has no outputs", noFilter, label));
  if (offered.empty()) place.fail(unknownName("output", text, names));
  if (fitting.empty())
    place.fail(fmt::format("{}this needs {}, but {}", noFilter, typeName(input), fmt::join(offered, ", ")));
  // Where any table will do, a bare label stands for the module's first.
  if (fitting.size() > 1 && input.type != nullptr) {
    place.fail(fmt::format("'{}' has several outputs of type {}: write {} or {}", label, typeName(input),
                           products_[fitting[0]].name, products_[fitting[1]].name));
  }
  return fitting.front();
}

}  // namespace pixreco::detail
