// Connects each `when` to a decision. For an expression it adds a filter that works the decision out on the host.
#include <map>

#include "Graph.h"
#include "config/WhenExpression.h"

namespace pixreco::detail {
namespace {

/// The product that each name in an expression stands for.
using Decisions = std::map<std::string, std::uint32_t>;

class CombinedFilter : public Filter {
 public:
  CombinedFilter(WhenExpression expression, const Decisions& decisions) : expression_(std::move(expression)) {
    for (const auto& [name, product] : decisions) {
      inputs_.try_emplace(name, this, "filters", "The decisions to combine");
      declarationsOf(*this).inputs.back()->product = product;
    }
  }

  bool needsCores() const override { return false; }

  void produce(Event& event) const { event.put(accept, holds(expression_, event)); }

 private:
  bool holds(const WhenExpression& part, const Event& event) const {
    using enum WhenExpression::Operation;
    const auto holdsHere = [&](const WhenExpression& operand) { return holds(operand, event); };
    if (part.operation == Not) return !holdsHere(part.operands.front());
    if (part.operation == And) return std::ranges::all_of(part.operands, holdsHere);
    if (part.operation == Or) return std::ranges::any_of(part.operands, holdsHere);
    const Input<bool>& decision = inputs_.at(part.name);
    return event.has(decision) && event[decision];
  }

  WhenExpression expression_;
  std::map<std::string, Input<bool>> inputs_;
};

void produceCombined(const Module& filter, Event& event) { static_cast<const CombinedFilter&>(filter).produce(event); }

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
  Decisions decisions;
  forEachName(expression, [&](std::string& name) {
    const std::uint32_t product = resolve(*when, name, node.gate);
    products_[product].isDecision = true;
    name = products_[product].nameAsDecision();
    decisions[name] = product;
  });

  if (expression.operation == WhenExpression::Operation::Name) {
    node.gate.product = decisions.at(expression.name);
    return;
  }
  // The expression serves as the filter's label. No other label has a space.
  const std::string label = expression.text();
  if (!isLabel(label)) {
    static const ModuleType combined{"when", "", Kind::Filter, nullptr, produceCombined};
    addNode({label, combined, *when, std::make_shared<CombinedFilter>(expression, decisions)}, false);
  }
  node.gate.product = std::ranges::find(nodes_, label, &Node::label)->declared().outputs.front()->product;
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
