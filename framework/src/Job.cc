#include "Job.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <tbb/info.h>

#include <ctime>

#include "Scheduler.h"

namespace pixreco::detail {
namespace {

// Enough to keep the link busy while other batches are in their kernels; see docs/performance.md.
constexpr std::uint32_t gpuStreams = 4, gpuBatch = 48, gpuThreads = 3;

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t peakHostBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::size_t{1024};
}

void addTimes(Outcome& outcome, const std::vector<Step>& steps, const std::deque<Stream>& streams) {
  Statistics sum;
  for (const Stream& stream : streams) {
    sum.merge(stream.statistics());
    outcome.spans.push_back(stream.statistics().spans);
  }
  const auto each = [](double seconds, std::uint64_t events) {
    return events > 0 ? seconds / static_cast<double>(events) : 0;
  };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    outcome.steps.push_back({step.name, step.node != nullptr ? step.node->type->name : "", step.enqueues(),
                             each(sum.steps[i].host, outcome.events), each(sum.steps[i].gpu, sum.gpuTimedEvents)});
  }
  outcome.latencies = sum.latencies;
  outcome.reruns = sum.reruns;
}

void addTallies(Outcome& outcome, const Graph& graph, const std::deque<Stream>& streams) {
  for (const Product& product : graph.products()) {
    if (product.port->tally.column == nullptr) continue;
    std::map<std::int64_t, std::uint64_t> sum;
    for (const Stream& stream : streams) {
      const auto counts = stream.tallies().find(product.port->product);
      if (counts == stream.tallies().end()) continue;
      for (const auto& [value, rows] : counts->second) sum[value] += rows;
    }
    Outcome::Results& results = outcome.results.emplace_back(Outcome::Results{product.name, product.port->tally.title});
    for (const auto& [value, rows] : sum) results.values.emplace_back(std::to_string(value), rows);
  }
}

}  // namespace

Job::Job(Configuration configuration) : configuration_(std::move(configuration)) {
  configureAll(options_, configuration_.section("options"));
  const bool wantsGpu = *options_.backend != "cpu";
  const std::optional<std::string> whyNoGpu = wantsGpu ? gpu::whyUnavailable() : "as asked";
  if (*options_.backend == "cuda" && whyNoGpu) options_.backend.fail("cannot use the GPU: " + *whyNoGpu);
  graph_ = std::make_unique<Graph>(configuration_, options_, !whyNoGpu);
  conditions_ = std::make_unique<ConditionsStore>(*graph_);
  steps_ = makePlan(*graph_);
  chooseSetup(whyNoGpu);
  begin();
}

void Job::chooseSetup(const std::optional<std::string>& whyNoGpu) {
  const bool onGpu = graph_->usesGpu();
  for (const Node* node : graph_->nodes()) {
    if (!node->onGpu || !whyNoGpu) continue;
    if (const auto why = gpu::whyUnavailable()) node->settings->at("backend").fail("cannot use the GPU: " + *why);
  }
  setup_.backend = onGpu ? "cuda" : "cpu";
  setup_.detail = onGpu ? gpu::deviceName() : whyNoGpu.value_or("no module has code for the GPU");

  const std::uint32_t cores = std::min<std::uint32_t>(tbb::info::default_concurrency(), maxThreads);
  setup_.streams = options_.streams->value_or(onGpu ? std::max(gpuStreams, options_.threads->value_or(1))
                                                    : options_.threads->value_or(cores));
  setup_.threads = options_.threads->value_or(std::min(options_.streams->value_or(onGpu ? gpuThreads : cores), cores));
  setup_.batch = options_.batch->value_or(onGpu ? std::clamp(gpuStreams * gpuBatch / setup_.streams, 1U, gpuBatch) : 1);
  setup_.batchBytes = options_.batchBytes->value_or(std::clamp(setup_.batch, 32U, 2048U) << 19);
}

void Job::begin() {
  info_.data_ = *options_.data;
  info_.hostMemory_ = graph_->usesGpu() ? Memory::Pinned : Memory::Host;
  info_.threads_ = setup_.threads;
  info_.force_ = *options_.force;
  info_.inputs_ = configuration_.files();

  const auto beginModule = [&](const Node& node) {
    for (const auto& makeCopies : node.declared().perStream) makeCopies(setup_.streams);
    try {
      node.module->beginJob(info_);
    } catch (const ConfigurationError&) {
      throw;
    } catch (...) {
      throw std::runtime_error(fmt::format("{} cannot start: {}", node.title(), currentError()));
    }
  };
  // Writers go last: nothing is created for a job that cannot start, and all inputs are known by then.
  const auto isWriter = [](const Node* node) { return node->type->kind == Kind::Writer; };
  for (const Node& source : graph_->conditionsSources()) beginModule(source);
  for (const Node* node : graph_->nodes()) {
    if (!isWriter(node)) beginModule(*node);
  }
  conditions_->load(info_);
  for (const Node* node : graph_->nodes()) {
    if (isWriter(node)) beginModule(*node);
  }
}

Outcome Job::run(const Monitor& monitor) {
  Outcome outcome{setup_};
  Scheduler scheduler(*graph_, steps_, *conditions_, setup_, options_.trace->has_value());
  outcome.startupSeconds = secondsSince(created_);
  if (*options_.warmup > 0) outcome.warmupEvents = scheduler.process(*options_.warmup, {}, true, monitor).events;

  const double cpuBefore = cpuSeconds();
  const Progress timed = scheduler.process(*options_.maxEvents, *options_.duration, false, monitor);
  outcome.cpuSeconds = cpuSeconds() - cpuBefore;
  outcome.events = timed.events;
  outcome.seconds = timed.seconds;

  addTimes(outcome, steps_, scheduler.streams());
  addTallies(outcome, *graph_, scheduler.streams());
  end(outcome, scheduler.failure());
  outcome.peakHostBytes = peakHostBytes();
  outcome.peakDeviceBytes = Buffer::peakDeviceBytes();
  return outcome;
}

void Job::end(Outcome& outcome, Failure& failure) {
  const auto endModule = [&](const Node& node) {
    Summary summary;
    summary.complete_ = !failure.message();
    summary.worthKeeping_ =
        summary.complete_ || (outcome.events + outcome.warmupEvents > 0 && failure.culprit() != &node);
    try {
      node.module->endJob(summary);
    } catch (...) {
      failure.record(UINT64_MAX, fmt::format("{} failed at the end of the job: {}", node.title(), currentError()));
    }
    if (!summary.results_.empty()) outcome.results.push_back({node.label, "", std::move(summary.results_)});
  };
  for (const Step& step : steps_) {
    if (step.node != nullptr) endModule(*step.node);
  }
  for (const Node& source : graph_->conditionsSources()) endModule(source);
  outcome.error = failure.message();
}

}  // namespace pixreco::detail
