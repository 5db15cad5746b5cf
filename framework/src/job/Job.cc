// The start of a job. EventLoop.cc has its events, and JobEnd.cc its end.
#include "Job.h"

#include "EventLoop.h"
#include "JobChecks.h"
#include "MisplacedInput.h"
#include "base/JobFiles.h"
#include "histogram/JobHistograms.h"

namespace pixreco::detail {

namespace fs = std::filesystem;

Job::Job(Configuration configuration, Embedding embedding)
    : configuration_(std::move(configuration)), embedding_(std::move(embedding)) {
  try {
    start();
  } catch (...) {
    rethrowWithAdvice(info_);
  }
}

void Job::start() {
  configureAll(options_, configuration_.section("options"));
  JobFacts& facts = factsOf(info_);
  facts.data = *options_.data;
  facts.force = *options_.force;
  facts.shardName = nameOf(*options_.shard);

  const Graph::Choices choices{.preferGpu = !whyNoGpu(options_, embedding_.rank),
                               .wantsOutputs = embedding_.listener != nullptr,
                               .source = embedding_.source};
  graph_ = std::make_unique<Graph>(configuration_, options_, info_, choices);
  conditions_ = std::make_unique<ConditionsStore>(*graph_);
  steps_ = makePlan(*graph_);
  setup_ = chooseSetup(options_, *graph_, embedding_.rank);
  facts.hostMemory = graph_->usesGpu() ? Memory::Pinned : Memory::Host;
  facts.threads = setup_.threads;

  checkOptions(options_, *graph_, setup_);
  beginModules();
  openOutputs();
  restoreEarlierSums();
  connectOutputs();
}

const std::vector<StoredTable>& Job::tables() const {
  static const std::vector<StoredTable> none;
  return embedding_.listener ? outputs().front()->tables() : none;
}

JobIdentity Job::identity() const {
  JobIdentity job(configuration_, *graph_, options_, inputs_);
  job.storeConditions(*conditions_);
  return job;
}

void Job::beginModule(const Node& node) {
  for (const auto& makeCopies : node.declared().perStream) makeCopies(setup_.streams);
  JobInfo& info = moduleInfos_.emplace_back(info_);
  factsOf(info).owner = node.title();
  node.start([&] { node.module->beginJob(info); });
}

void Job::beginModules() {
  JobFiles& files = filesOf(info_);
  // Modules add their input files to one shared list. What is new in it after an action belongs to that action.
  const auto noteInputs = [&](std::vector<fs::path>& list, const std::function<void()>& action) {
    const std::size_t before = files.inputs.size();
    action();
    list.insert(list.end(), files.inputs.begin() + before, files.inputs.end());
  };

  inputs_.ofSource = files.inputs;  // A source may have opened files to learn its outputs.
  for (const Node& source : graph_->conditionsSources()) noteInputs(inputs_.ofConditions, [&] { beginModule(source); });
  for (const Node* node : graph_->nodes()) {
    if (node->type->kind == Kind::Writer) continue;
    noteInputs(node->type->kind == Kind::Source ? inputs_.ofSource : inputs_.ofModules, [&] { beginModule(*node); });
  }
  noteInputs(inputs_.ofConditions, [&] { conditions_->load(info_); });
  collectHistograms(*graph_);  // This checks their names.

  // The order in which the conditions were opened is the compiler's choice, and must not make two jobs differ.
  std::vector<fs::path>& conditions = inputs_.ofConditions;
  std::ranges::sort(conditions);
  conditions.erase(std::unique(conditions.begin(), conditions.end()), conditions.end());
  inputs_.incomplete = files.incompleteInputs;
  files.inputs.insert(files.inputs.end(), configuration_.files().begin(), configuration_.files().end());

  // Writers go last: nothing is created for a job that cannot start, and all inputs are known by then.
  for (const Node* node : graph_->nodes()) {
    if (node->type->kind == Kind::Writer) beginModule(*node);
  }
  files.checkClaimsAgainstInputs();
}

void Job::openOutputs() {
  storage_.emplace(*graph_, options_, setup_, failure_);
  const bool writesFiles = !ranksShareFiles() || embedding_.rank.share.index == 0;
  const Shard shardInFiles = ranksShareFiles() ? *options_.shard : setup_.shard;
  std::optional<JobIdentity> job;  // It takes time to make, which a job without an output is spared.
  for (const std::shared_ptr<Outputs>& output : outputs()) {
    if (output->format() == nullptr || !writesFiles) continue;
    if (!job) job = identity();
    beginModule(*output->format());
    storage_->open(*output, *job, shardInFiles, info_);
  }
}

void Job::restoreEarlierSums() {
  const JobSums earlier = storage_->sumsAtStart();
  if (storage_->start() > 0) addEarlierHistograms(*graph_, earlier.histograms);
  addState(earlier.state, *graph_, totals_);
}

void Job::connectOutputs() {
  if (embedding_.listener) outputs().front()->sink = embedding_.listener;
  if (!ranksShareFiles()) {
    storage_->connectStreams();
    return;
  }
  for (std::size_t i = 0; i < outputs().size(); ++i) outputs()[i]->sink = std::bind_front(embedding_.toFirstRank, i);
}

Outcome Job::run(const ProgressCallback& goOn) {
  Outcome outcome = process(goOn);
  finish(outcome);
  return outcome;
}

Outcome Job::process(const ProgressCallback& goOn) {
  EventLoop loop({*graph_, steps_, *conditions_, options_, setup_, failure_, *storage_, totals_});
  const double startupSeconds = secondsSince(created_);
  Outcome outcome = loop.run(goOn);
  outcome.startupSeconds = startupSeconds;
  ending_ = loop.ending();
  totals_ = loop.totals();
  // A rank's own output must get its own sums, before the first rank adds up those of all.
  if (setup_.ranks > 1 && !ranksShareFiles()) closeOutputs(outcome);
  return outcome;
}

std::string Job::savedSums() const {
  std::string histograms;
  try {
    histograms = saveHistograms(collectHistograms(*graph_));
  } catch (const gpu::Error&) {
    // After a fault the GPU gives nothing back. The fault itself is the error to report.
    if (!failure_.message()) throw;
  }
  return histograms + saveState(*graph_, totals_);
}

void Job::addSums(std::string_view saved) {
  const HistogramSet histograms = loadHistograms(saved);
  if (!histograms.empty()) addEarlierHistograms(*graph_, histograms);
  addState(withoutHistograms(saved), *graph_, totals_);
}

void Job::store(std::size_t output, const StoredEvent& event, std::span<const AnyTable> tables) {
  storage_->store(*outputs().at(output), event, tables);
}

}  // namespace pixreco::detail
