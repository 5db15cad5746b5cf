#pragma once

#include <deque>

#include <pixreco/framework/detail/GivenSource.h>

#include "Node.h"
#include "Outputs.h"
#include "config/Configuration.h"
#include "config/Options.h"

namespace pixreco::detail {

struct Product {
  std::string name;  ///< label.output
  Node* producer;
  Port* port;
  bool isDecision = false;  ///< It is a Filter's `accept`, or a boolean that a `when` names.

  const TableInfo* table() const { return port->table; }
  /// The shortest name under which `when` takes it.
  std::string nameAsDecision() const;
};

/// Fails unless the entry's key can be a label or a table's name, which end up in references and in files' names.
void checkName(const Setting& entry);

/// The configuration's modules and the products between them, checked. It refers to the configuration.
class Graph {
 public:
  struct Choices {
    bool preferGpu = false;                    ///< for modules that can, and are not pinned to a back end
    bool wantsOutputs = false;                 ///< even without a path to store them under
    std::shared_ptr<GivenSource> source = {};  ///< instead of the configuration's
  };

  Graph(const Configuration& configuration, const Options& options, const JobInfo& job, const Choices& choices);

  /// The source first, and every module after those that it needs.
  const std::vector<Node*>& nodes() const { return order_; }
  const std::vector<Product>& products() const { return products_; }
  const std::deque<Node>& conditionsSources() const { return conditionsSources_; }
  bool usesGpu() const;

  /// The outputs that are stored or that a program takes. If the main one is among them, it is the first.
  const std::vector<std::shared_ptr<Outputs>>& outputs() const { return outputs_; }

 private:
  void addModule(const Setting& entry, bool preferGpu);
  void addNode(Node node, bool preferGpu);
  void connect(Node& node);
  void connectGate(Node& node);
  void tallyDecisions();
  void addSource(const Configuration& configuration, const JobInfo& job, const Choices& choices);
  void createOutputs(const Setting& outputs, const Options& options);
  void connectOutputs(bool wanted);
  void addTable(Outputs& output, const Setting& entry) const;
  /// The product that a text such as `label` or `label.output` gives to an input. An error names the place.
  std::uint32_t resolve(const Setting& place, const std::string& text, const Port& input) const;
  const Node& findProducer(const Setting& place, const std::string& text) const;
  void sortFrom(Node& node, std::vector<const Node*>& path);

  std::deque<Node> nodes_;
  std::deque<Node> conditionsSources_;
  std::vector<Node*> order_;
  std::vector<Product> products_;
  std::vector<std::shared_ptr<Outputs>> outputs_;
};

}  // namespace pixreco::detail
