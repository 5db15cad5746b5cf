// Connects each `when` to a decision. For an expression it adds a CombinedFilter.
#include "CombinedFilter.h"
#include "Graph.h"

namespace pixreco::detail {
namespace {

void forEachName(WhenExpression& expression, const std::function<void(std::string& name)>& use) {
  if (expression.operation == WhenExpression::Operation::Name) use(expression.name);
  for (WhenExpression& operand : expression.operands) forEachName(operand, use);
}

}  // namespace

std::string Product::nameAsDecision() const {
  const auto isBoolean = [](const Port* output) { return output->type != nullptr && *output->type == typeid(bool); };
  const bool labelSuffices = isBoolean(port) && std::ranges::count_if(producer->declared().outputs, isBoolean) == 1;
  return labelSuffices ? producer->label : name;
}

void Graph::connectGate(Node& node) {
  const Setting* when = node.settings->find("when");
  if (when == nullptr) return;
  const auto isLabel = [&](const std::string& word) { return std::ranges::count(nodes_, word, &Node::label) > 0; };
  WhenExpression expression = WhenExpression::read(*when, isLabel);

  // Each name gets one spelling, so that expressions that differ only in spelling share a filter.
  CombinedFilter::Decisions decisions;
  bool hasGpuOperand = false;
  forEachName(expression, [&](std::string& name) {
    const std::uint32_t product = resolve(*when, name, node.gate);
    products_[product].isDecision = true;
    name = products_[product].nameAsDecision();
    decisions[name] = product;
    if (products_[product].producer->onGpu) hasGpuOperand = true;
  });

  if (expression.operation == WhenExpression::Operation::Name) {
    node.gate.product = decisions.at(expression.name);
    return;
  }
  // The expression serves as the filter's label. No other label has a space.
  const std::string label = expression.text();
  if (!isLabel(label)) {
    addNode({label, CombinedFilter::type, *when, std::make_shared<CombinedFilter>(expression, decisions)}, false);
  }
  Node& combined = *std::ranges::find(nodes_, label, &Node::label);
  // Between a filter and a module that are both on the GPU, a decision on the host would cost a wait.
  if (node.onGpu && hasGpuOperand) combined.onGpu = true;
  node.gate.product = combined.declared().outputs.front()->product;
}

/// A tally of a decision's values says how many events have passed.
void Graph::tallyDecisions() {
  for (const Node& node : nodes_) {
    if (node.type->kind == Kind::Filter) products_[node.declared().outputs.front()->product].isDecision = true;
  }
  for (const Product& product : products_) {
    if (product.isDecision) product.port->tally.column = product.table()->columns.front().name;
  }
}

}  // namespace pixreco::detail
