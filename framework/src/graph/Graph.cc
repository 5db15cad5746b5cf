#include "Graph.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixreco/framework/OutputFormat.h>

#include "FormatChoice.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

/// Labels and table names end up in references, file names and data sets.
void checkName(const Setting& entry) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  if (entry.key().empty() || !std::ranges::all_of(entry.key(), plain)) {
    entry.fail("a name may have only letters, digits, '_' and '-'");
  }
}

bool runsOnGpu(const Node& node, bool preferGpu) {
  if (!node.produces()) return false;
  if (node.type->produceOnHost == nullptr && node.type->produceOnGpu == nullptr)
    node.settings->fail(fmt::format("{} has no public `void produce(Event&) const`, nor one for the GPU in this build",
                                    node.type->name));
  const Setting* pin = node.settings->find("backend");
  const std::string backend = pin != nullptr ? pin->as<std::string>() : "auto";
  const std::vector<std::string> backends = {"auto", "cpu", "cuda"};
  if (std::ranges::count(backends, backend) == 0) pin->fail(unknownName("back end", backend, backends));

  const bool onGpu = backend == "cuda" || (backend == "auto" && preferGpu && node.type->produceOnGpu != nullptr);
  if (onGpu ? node.type->produceOnGpu == nullptr : node.type->produceOnHost == nullptr) {
    (pin != nullptr ? pin : node.settings)
        ->fail(fmt::format("{} has no code for the {} in this build", node.type->name, onGpu ? "GPU" : "CPU"));
  }
  return onGpu;
}

void checkTally(const Node& node, const Port& output) {
  if (output.tally.column == nullptr) return;
  const auto counted = [&](const ColumnInfo& column) {
    return std::string_view(column.name) == output.tally.column && column.type < ColumnType::Float;
  };
  if (output.table == nullptr || std::ranges::none_of(output.table->columns, counted)) {
    node.settings->fail(
        fmt::format("the output '{}' has no integer column '{}' to tally", output.name, output.tally.column));
  }
}

std::string typeName(const Port& port) {
  if (port.type != nullptr) return nameOf(*port.type);
  return port.table != nullptr ? fmt::format("a stored table {}", port.table->name) : "a table or a number";
}

bool serves(const Port& output, const Port& input) {
  if (input.type == nullptr) return output.table != nullptr;
  if (output.type != nullptr) return *input.type == *output.type;
  return input.table != nullptr && isSameTable(*input.table, *output.table);
}

}  // namespace

Graph::Graph(const Configuration& configuration, const Options& options, const JobInfo& job, const Choices& choices) {
  loadPlugins(configuration.section("plugins"));
  addSource(configuration, job, choices);
  for (const Setting& entry : configuration.section("conditions").items()) {
    conditionsSources_.push_back(
        {"conditions", findType(entry, {Kind::Conditions}), entry, std::vector<std::string>{"type", "runs"}});
  }
  for (const Setting& entry : configuration.section("modules").entries()) {
    checkName(entry);
    for (const char* reserved : {"source", "conditions", "outputs", "options"}) {
      if (entry.key() == reserved) entry.fail("this label is reserved");
    }
    const ModuleType& type = findType(entry, {Kind::Producer, Kind::Filter, Kind::Analyzer, Kind::Writer});
    std::vector<std::string> keys = {"type", "when"};
    if (type.kind == Kind::Producer || type.kind == Kind::Filter) keys.emplace_back("backend");
    addNode({entry.key(), type, entry, keys}, choices.preferGpu);
  }
  for (Node& node : nodes_) connect(node);
  chooseFormat(configuration.section("outputs"), options);
  addOutputs(configuration.section("outputs"), choices.wantsOutputs);

  std::vector<const Node*> path;
  for (Node& node : nodes_) {
    sortFrom(node, path);
    for (const std::uint32_t product : node.needs()) products_[product].port->consumed = true;
  }
}

void Graph::addSource(const Configuration& configuration, const JobInfo& job, const Choices& choices) {
  if (choices.source) {
    static const ModuleType given{"Given", "", Kind::Source, nullptr, [](const Module& source, Event& event) {
                                    static_cast<const GivenSource&>(source).produce(event);
                                  }};
    return addNode({"source", given, configuration.section("source"), choices.source}, false);
  }
  const Setting& settings = configuration.root().at("source");
  Node source("source", findType(settings, {Kind::Source}), settings, std::vector<std::string>{"type", "backend"});
  source.start([&] { static_cast<Source&>(*source.module).declareOutputs(job); });
  addNode(std::move(source), choices.preferGpu);
}

bool Graph::usesGpu() const { return std::ranges::any_of(nodes_, &Node::onGpu); }

void Graph::addNode(Node added, bool preferGpu) {
  Node& node = nodes_.emplace_back(std::move(added));
  node.onGpu = runsOnGpu(node, preferGpu);
  for (Port* output : node.declared().outputs) {
    if (!node.produces()) node.settings->fail(fmt::format("only a producer can have an output ('{}')", output->name));
    if (node.onGpu && output->table == nullptr) {
      node.settings->fail(fmt::format("the output '{}' is no table, so it cannot be made on the GPU", output->name));
    }
    checkTally(node, *output);
    output->product = products_.size();
    products_.push_back({fmt::format("{}.{}", node.label, output->name), &node, output});
  }
}

void Graph::connect(Node& node) const {
  for (Port* input : node.declared().inputs) {
    if (const Setting* reference = node.settings->find(input->name)) {
      input->product = resolve(*reference, *input);
      if (node.onGpu && input->table == nullptr) reference->fail("this input is no table, so it cannot go to the GPU");
    } else if (!input->optional) {
      node.settings->fail(fmt::format("the input '{}' is missing ({})", input->name, input->help));
    }
  }
  if (const Setting* filter = node.settings->find("when")) node.gate.product = resolve(*filter, node.gate);
}

void Graph::chooseFormat(const Setting& outputs, const Options& options) {
  std::vector<std::string> keys = {"tables", "path", "when"};
  const Setting* path = *options.output ? &settingOf(options.output) : outputs.find("path");
  const ModuleType* type = nullptr;
  if (path != nullptr) {
    if (outputs.find("tables") == nullptr) path->fail("the configuration has no outputs.tables");
    outputPath_ = withDefaultSuffix(path->as<std::string>());
    try {
      type = &formatFor(outputPath_);
    } catch (const ConfigurationError& error) {
      path->fail(error.what());
    }
  }
  // One configuration serves every format, so the keys of the others are no mistake.
  const auto isCommon = [&](const Setting& entry) { return std::ranges::count(keys, entry.key()) > 0; };
  if (!std::ranges::all_of(outputs.entries(), isCommon)) {
    for (const ModuleType* other : allModuleTypes()) {
      if (other->kind != Kind::Format || other == type) continue;
      const std::unique_ptr<Module> format = other->create();
      for (const ParameterBase* parameter : declarationsOf(*format).parameters)
        keys.emplace_back(descriptionOf(*parameter).name);
    }
  }
  if (type == nullptr) return outputs.allowOnly(keys);
  configureAll(*format_.emplace("outputs", *type, outputs, type->create()).module, outputs, keys);
  outputsType_.name = type->name;
}

void Graph::addOutputs(const Setting& outputs, bool wanted) {
  // Even if nothing takes the tables, a mistake should show now.
  const auto gatherer = std::make_shared<Outputs>();
  Node node("outputs", outputsType_, outputs, gatherer);
  connect(node);
  const Setting* tables = outputs.find("tables");
  for (const Setting& entry : tables != nullptr ? tables->entries() : std::span<const Setting>()) {
    checkName(entry);
    if (entry.key() == "events") entry.fail("this name is reserved for the events' ids");
    gatherer->add(entry.key(), *products_[resolve(entry, makePort<AnyTable>("", ""))].port);
  }
  if (!wanted && !format_) return;
  outputs_ = gatherer;
  nodes_.push_back(std::move(node));
}

std::uint32_t Graph::resolve(const Setting& reference, const Port& input) const {
  const auto text = reference.as<std::string>();
  const std::string label = text.substr(0, text.find('.'));
  const auto producer = std::ranges::find(nodes_, label, &Node::label);
  if (producer == nodes_.end()) {
    std::vector<std::string> labels;
    for (const Node& node : nodes_) {
      if (node.produces()) labels.push_back(node.label);
    }
    for (const Product& product : products_) {
      if (text == product.port->name)
        reference.fail(fmt::format("'{}' is no label; did you mean '{}'?", text, product.name));
    }
    reference.fail(unknownName("label", label, labels));
  }

  std::vector<std::string> names, offered;
  std::vector<std::uint32_t> fitting;
  for (const Port* output : producer->declared().outputs) {
    const std::string& name = names.emplace_back(products_[output->product].name);
    if (text != label && text != name) continue;
    offered.push_back(fmt::format("{} is {}", name, typeName(*output)));
    if (serves(*output, input)) fitting.push_back(output->product);
  }
  if (names.empty()) reference.fail(fmt::format("'{}' has no outputs", label));
  if (offered.empty()) reference.fail(unknownName("output", text, names));
  if (fitting.empty()) reference.fail(fmt::format("this needs {}, but {}", typeName(input), fmt::join(offered, ", ")));
  // Where any table will do, a bare label stands for the module's first.
  if (fitting.size() > 1 && input.type != nullptr) {
    reference.fail(fmt::format("'{}' has several outputs of type {}: write {} or {}", label, typeName(input),
                               products_[fitting[0]].name, products_[fitting[1]].name));
  }
  return fitting.front();
}

void Graph::sortFrom(Node& node, std::vector<const Node*>& path) {
  if (std::ranges::count(order_, &node) > 0) return;
  if (const auto start = std::ranges::find(path, &node); start != path.end()) {
    std::string cycle;
    for (auto step = start; step != path.end(); ++step) cycle += (*step)->label + " needs ";
    node.settings->fail(fmt::format("the modules form a cycle: {}{}", cycle, node.label));
  }
  path.push_back(&node);
  for (const std::uint32_t product : node.needs()) sortFrom(*products_[product].producer, path);
  path.pop_back();
  order_.push_back(&node);
}

}  // namespace pixreco::detail
