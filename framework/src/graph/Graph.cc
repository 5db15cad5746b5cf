// Makes the graph's nodes and sorts them. GraphInputs.cc and GraphFilters.cc connect them, and GraphOutputs.cc adds
// the outputs.
#include "Graph.h"

#include <fmt/format.h>

#include <cctype>

#include <pixreco/framework/detail/Warning.h>

#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

/// Follows the module's `backend` key, or else the job's preference. Fails if the module has no code for that side.
bool runsOnGpu(const Node& node, bool preferGpu) {
  if (node.type->kind == Kind::Writer) return false;
  const bool hasHostCode = node.type->kind == Kind::Analyzer || node.type->produceOnHost != nullptr;
  const bool hasGpuCode = hasCodeForGpu(*node.type);
  if (!hasHostCode && !hasGpuCode) {
    node.settings->fail(fmt::format("{} has no public `void produce(Event&) const`, nor one for the GPU in this build",
                                    node.type->name));
  }

  const Setting* pin = node.findBackendKey();
  const std::string backend = pin != nullptr ? pin->as<std::string>() : "auto";
  const std::vector<std::string> backends = {"auto", "cpu", "cuda"};
  if (std::ranges::count(backends, backend) == 0) pin->fail(unknownName("back end", backend, backends));

  const char* hostOnly = node.module->hostOnlyParameter();
  if (hostOnly != nullptr && backend == "cuda") {
    pin->fail(fmt::format("with this value of '{}', {} runs only on the CPU", hostOnly, node.type->name));
  }

  const bool fitsGpu = hasGpuCode && hostOnly == nullptr;
  const bool onGpu = backend == "cuda" || (backend == "auto" && preferGpu && fitsGpu);
  const bool hasCode = onGpu ? hasGpuCode : hasHostCode;
  if (!hasCode) {
    const Setting* place = pin != nullptr ? pin : node.settings;
    place->fail(fmt::format("{} has no code for the {} in this build", node.type->name, onGpu ? "GPU" : "CPU"));
  }
  return onGpu;
}

void checkTally(const Node& node, const Port& output) {
  if (output.tally.column == nullptr) return;
  const auto isTallied = [&](const ColumnInfo& column) {
    return std::string_view(column.name) == output.tally.column &&
           traitsOf(column.type).kind != NumberKind::FloatingPoint;
  };
  if (output.table == nullptr || std::ranges::none_of(output.table->columns, isTallied)) {
    node.settings->fail(
        fmt::format("the output '{}' has no integer column '{}' to tally", output.name, output.tally.column));
  }
}

void produceGiven(const Module& source, Event& event) { static_cast<const GivenSource&>(source).produce(event); }

}  // namespace

void checkName(const Setting& entry) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  if (entry.key().empty() || !std::ranges::all_of(entry.key(), plain)) {
    entry.fail("a name may have only letters, digits, '_' and '-'");
  }
}

Graph::Graph(const Configuration& configuration, const Options& options, const JobInfo& job, const Choices& choices) {
  loadPlugins(configuration.section("plugins"));
  addSource(configuration, job, choices);
  for (const Setting& entry : configuration.section("conditions").items()) {
    const std::vector<std::string> keys = {"type", "runs"};
    conditionsSources_.emplace_back("conditions", findType(entry, {Kind::Conditions}), entry, keys);
  }
  for (const Setting& entry : configuration.section("modules").entries()) addModule(entry, choices.preferGpu);
  const std::size_t configured = nodes_.size();  // Connecting adds a node for each expression under `when`.
  for (std::size_t i = 0; i < configured; ++i) connect(nodes_[i]);
  createOutputs(configuration.section("outputs"), options);
  connectOutputs(choices.wantsOutputs);
  tallyDecisions();

  std::vector<const Node*> path;
  for (Node& node : nodes_) {
    sortFrom(node, path);
    for (const std::uint32_t product : node.needs()) products_[product].port->consumed = true;
  }
}

bool Graph::usesGpu() const { return std::ranges::any_of(nodes_, &Node::onGpu); }

void Graph::addSource(const Configuration& configuration, const JobInfo& job, const Choices& choices) {
  if (choices.source) {
    static const ModuleType given{"Given", "", Kind::Source, nullptr, produceGiven};
    addNode({"source", given, configuration.section("source"), choices.source}, false);
    return;
  }
  const Setting& settings = configuration.root().at("source");
  Node source("source", findType(settings, {Kind::Source}), settings, std::vector<std::string>{"type", "backend"});
  source.start([&] { static_cast<Source&>(*source.module).declareOutputs(job); });
  addNode(std::move(source), choices.preferGpu);
}

void Graph::addModule(const Setting& entry, bool preferGpu) {
  checkName(entry);
  for (const char* reserved : {"source", "conditions", "outputs", "options"}) {
    if (entry.key() == reserved) entry.fail("this label is reserved");
  }
  const ModuleType& type = findType(entry, {Kind::Producer, Kind::Filter, Kind::Analyzer, Kind::Writer});
  std::vector<std::string> keys = {"type", "when"};
  if (takesBackendKey(type)) keys.emplace_back("backend");
  addNode({entry.key(), type, entry, keys}, preferGpu);
}

void Graph::addNode(Node added, bool preferGpu) {
  Node& node = nodes_.emplace_back(std::move(added));
  // A module may ask which of its inputs are given when it says whether it must stay on the host. connect() later finds
  // their real products. The settings of an expression's filter are only its text.
  constexpr std::uint32_t placeholderProduct = 0;  // Any index makes Input::connected() true.
  for (Port* input : node.declared().inputs) {
    if (node.settings->isMap() && node.settings->find(input->name) != nullptr) input->product = placeholderProduct;
  }
  node.onGpu = runsOnGpu(node, preferGpu);
  if (node.declared().sumsFloatingPoint) {
    warnOnce(
        fmt::format("{} has a State of floating-point numbers, whose last digits depend on the order of the events; "
                    "a State<ExactSum> gives the same sum every time",
                    node.title()));
  }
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

/// Puts a node in the order, after all that it needs. `path` holds the nodes that wait for this one.
void Graph::sortFrom(Node& node, std::vector<const Node*>& path) {
  if (std::ranges::count(order_, &node) > 0) return;
  const auto start = std::ranges::find(path, &node);
  if (start != path.end()) {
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
