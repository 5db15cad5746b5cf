#include "Job.h"

#include <fmt/format.h>

#include "EventLoop.h"
#include "base/JobFiles.h"
#include "base/OutputPaths.h"

namespace pixreco::detail {
namespace {

bool isWriter(const Node* node) { return node->type->kind == Kind::Writer; }

}  // namespace

Job::Job(Configuration configuration, Embedding embedding)
    : configuration_(std::move(configuration)), embedding_(std::move(embedding)) {
  configureAll(options_, configuration_.section("options"));
  JobFacts& facts = factsOf(info_) = {.data = *options_.data, .force = *options_.force};
  if (const Shard shard = *options_.shard; shard.count > 1)
    facts.shardName = fmt::format("shard{}of{}", shard.index, shard.count);

  graph_ = std::make_unique<Graph>(
      configuration_, options_, info_,
      Graph::Choices{!whyNoGpu(options_), embedding_.listener && embedding_.rank.share.count == 1, embedding_.source});
  conditions_ = std::make_unique<ConditionsStore>(*graph_);
  steps_ = makePlan(*graph_);
  setup_ = chooseSetup(options_, *graph_, embedding_.rank);
  facts.hostMemory = graph_->usesGpu() ? Memory::Pinned : Memory::Host;
  facts.threads = setup_.threads;
  checkOptions();
  begin();
}

const std::vector<StoredTable>& Job::tables() const {
  static const std::vector<StoredTable> none;
  return graph_->outputs() != nullptr ? graph_->outputs()->tables() : none;
}

void Job::checkOptions() const {
  const bool hasRanks = setup_.ranks > 1;
  const auto check = [&](const ParameterBase& option, bool given) {
    if (given && graph_->format() == nullptr) option.fail("this needs an output; give one with --output");
    if (given && hasRanks) option.fail("this does not work under MPI; use --shard");
  };
  check(options_.rollover, options_.rollover->has_value());
  check(options_.resume, *options_.resume);
  if (hasRanks && *options_.duration && graph_->format() != nullptr)
    options_.duration.fail("the ranks would end at different events, so with an output give --max-events instead");
  if (!hasRanks && !*options_.resume) return;

  const char* what = hasRanks ? "MPI" : "--resume";
  if (const Node* node = findUnsavable(*graph_))
    node->settings->fail(
        fmt::format("{} has a State that an Archive cannot save, as {} needs", node->type->name, what));
  for (const Node* node : graph_->nodes()) {
    if (!isWriter(node) || node->module.get() == graph_->outputs()) continue;
    node->settings->fail(
        fmt::format("{} writes files of its own, which with {} would lack events", node->type->name, what));
  }
}

void Job::beginModule(const Node& node) {
  for (const auto& makeCopies : node.declared().perStream) makeCopies(setup_.streams);
  const JobInfo& info = moduleInfos_.emplace_back(info_);
  factsOf(info).owner = node.title();
  node.start([&] { node.module->beginJob(info); });
}

void Job::begin() {
  std::vector<std::filesystem::path>& opened = filesOf(info_).inputs;
  Provenance::Files files;
  std::size_t listed = 0;
  const auto listNewIn = [&](std::vector<std::filesystem::path>& list) {
    list.insert(list.end(), opened.begin() + std::exchange(listed, opened.size()), opened.end());
  };
  listNewIn(files.inputs);
  for (const Node& source : graph_->conditionsSources()) beginModule(source);
  listNewIn(files.conditions);
  for (const Node* node : graph_->nodes()) {
    if (!isWriter(node)) beginModule(*node);
  }
  listNewIn(files.inputs);
  conditions_->load(info_);
  listNewIn(files.conditions);
  std::ranges::sort(files.conditions);  // the order in which they were opened is the compiler's choice
  files.conditions.erase(std::unique(files.conditions.begin(), files.conditions.end()), files.conditions.end());
  files.incomplete = filesOf(info_).incompleteInputs;
  opened.insert(opened.end(), configuration_.files().begin(), configuration_.files().end());

  filesOf(info_).checkClaimsAgainstInputs();

  // Writers go last: nothing is created for a job that cannot start, and all inputs are known by then.
  for (const Node* node : graph_->nodes()) {
    if (isWriter(node)) beginModule(*node);
  }
  if (graph_->outputs() != nullptr) openOutputs(files);
}

void Job::openOutputs(const Provenance::Files& files) {
  if (const Node* format = graph_->format(); format != nullptr && embedding_.rank.share.index == 0) {
    beginModule(*format);
    output_.open(*graph_, Provenance(configuration_, files, tables()), options_, info_);
    addState(output_.startState());
  }
  graph_->outputs()->sink = [this](const Event& event, std::span<const AnyTable> rows) {
    if (setup_.ranks == 1) store({event.id(), event.position()}, rows);
    if (embedding_.listener) embedding_.listener(event, rows);
  };
}

Outcome Job::run(const ProgressCallback& goOn) {
  Outcome outcome = process(goOn);
  finish(outcome);
  return outcome;
}

Outcome Job::process(const ProgressCallback& goOn) {
  EventLoop loop({*graph_, steps_, *conditions_, options_, setup_, failure_, output_, totals_});
  const double startupSeconds = secondsSince(created_);
  Outcome outcome = loop.run(goOn);
  outcome.startupSeconds = startupSeconds;
  ending_ = loop.ending();
  totals_ = loop.totals();
  return outcome;
}

void Job::finish(Outcome& outcome) {
  for (const Product& product : graph_->products()) {
    if (product.port->tally.column == nullptr) continue;
    Results& counts =
        outcome.results.emplace_back(Outcome::ModuleResults{product.name, product.port->tally.title}).values;
    for (const auto& [value, rows] : totals_.tallies[product.name])
      counts.emplace_back(std::to_string(value), static_cast<double>(rows));
  }
  outcome.skipped = totals_.skipped;
  if (const auto& marked = filesOf(info_).incompleteInputs; !marked.empty()) {
    Results& inputs = outcome.results.emplace_back(Outcome::ModuleResults{"inputs"}).values;
    for (const std::filesystem::path& path : marked) inputs.emplace_back(path.string(), "marked as incomplete");
  }

  const bool anyDone = ending_.position > 0 && outcome.events + outcome.warmupEvents > 0;
  const auto atTheEnd = [&](const std::string& title, auto action) {
    try {
      action();
    } catch (...) {
      failure_.recordEarlyEnd(fmt::format("{} failed at the end of the job: {}", title, currentError()));
    }
  };
  const auto endModule = [&](const Node& node) {
    Summary summary;
    summary.complete_ = !failure_.message();
    filesOf(info_).jobHasFailed = !summary.complete_;
    summary.worthKeeping_ = summary.complete_ || (anyDone && failure_.culprit() != &node);
    atTheEnd(node.title(), [&] { node.module->endJob(summary); });
    if (!summary.results_.empty()) outcome.results.push_back({node.label, "", std::move(summary.results_)});
  };
  for (const Node& source : graph_->conditionsSources()) endModule(source);
  for (const Step& step : steps_) {
    if (step.node != nullptr) endModule(*step.node);
  }
  if (output_.isOpen() && (anyDone || !failure_.message()))
    atTheEnd("the output", [&] {
      output_.close(ending_, !failure_.message(), totals_);
      outcome.output =
          *options_.rollover ? partPath(graph_->outputPath(), 0).string() + " and on" : graph_->outputPath();
    });
  output_.discard();
  outcome.error = failure_.message();
}

}  // namespace pixreco::detail
