#pragma once

#include <deque>

#include "Configuration.h"
#include "Node.h"
#include "Options.h"

namespace pixreco::detail {

struct Product {
  std::string name;  ///< label.output
  Node* producer;
  const Port* port;

  const TableInfo* table() const { return port->table; }
};

/// The configuration's modules and the products between them, checked. It refers to the configuration.
class Graph {
 public:
  /// Modules that are not pinned to a back end go on the GPU if `preferGpu` and they can.
  Graph(const Configuration& configuration, const Options& options, bool preferGpu);

  /// The source first, and every module after those that it needs.
  const std::vector<Node*>& nodes() const { return order_; }
  const std::vector<Product>& products() const { return products_; }
  const std::deque<Node>& conditionsSources() const { return conditionsSources_; }
  bool usesGpu() const;

 private:
  void addNode(Node node, bool preferGpu);
  void connect(Node& node) const;
  void addOutputs(const ModuleTypes& types, const Setting& outputs, const Options& options);
  std::uint32_t resolve(const Setting& reference, const Port& input) const;
  void sortFrom(Node& node, std::vector<const Node*>& path);

  std::deque<Node> nodes_, conditionsSources_;
  std::vector<Node*> order_;
  std::vector<Product> products_;
};

}  // namespace pixreco::detail
