#include "Setup.h"

#include <fmt/format.h>

#include <numeric>

#include <pixreco/framework/detail/BatchedByBytes.h>
#include <pixreco/framework/detail/Cores.h>

namespace pixreco::detail {
namespace {

// These are enough to keep the link to a GPU busy while other batches are in their kernels; see docs/performance.md.
constexpr std::uint32_t gpuStreams = 4;
constexpr std::uint32_t gpuBatch = 48;
constexpr std::uint32_t gpuThreads = 3;

/// This is a little more than such a batch of Phase-1 events. Larger events come fewer at a time, which saves memory
/// and is faster too, since more of their tables stay in the GPU's cache.
constexpr std::size_t gpuBatchBytes = 13 << 20;

/// A GPU job that stores its result holds each stream's tables twice on the host, once pinned and once in the output's
/// queue. A job with so much on the host is limited there, so larger batches would make it no faster.
constexpr std::size_t gpuBatchHostBytes = 5 << 20;

/// Every thread has a stream, and more streams get smaller batches. Past this number those would be too small.
constexpr std::uint32_t mostDefaultGpuThreads = 32;

// On the CPU, small events share a batch. These are enough to hide its fixed work, and little enough to stay in the
// cache. An event of CMS is larger than this, and so has a batch to itself.
constexpr std::uint32_t smallEventsInBatch = 256;
constexpr std::size_t bytesOfSmallEvents = 32 << 10;

// On a GPU the fixed work of a batch is far larger.
constexpr std::uint32_t smallEventsInGpuBatch = 2048;

/// By default a job takes the first GPU, and ranks take the machine's GPUs in turn.
std::vector<int> chooseDevices(const Options& options, Rank rank) {
  const bool hasRanks = rank.share.count > 1;
  std::vector<int> devices = *options.devices;
  if (devices.empty()) {
    devices.resize(hasRanks ? gpu::deviceCount() : 1);
    std::iota(devices.begin(), devices.end(), 0);
  }
  if (hasRanks) return {devices[rank.onItsMachine % devices.size()]};
  return devices;
}

void checkDevicesExist(const Options& options) {
  const int count = gpu::deviceCount();
  for (const int device : *options.devices) {
    if (device >= count) options.devices.fail(fmt::format("there is no GPU {}; the last is {}", device, count - 1));
  }
}

std::optional<std::string> whyUnusable(const Options& options, Rank rank) {
  if (std::optional<std::string> why = gpu::whyUnavailable()) return why;
  for (const int device : chooseDevices(options, rank)) {
    if (device >= gpu::deviceCount()) continue;  // checkDevicesExist() reports it.
    if (std::optional<std::string> why = gpu::whyUnsupported(device)) return why;
  }
  return std::nullopt;
}

/// Whether the host has work of its own in a GPU job: a source that parses, a module, or an output.
bool hostNeedsCores(const Graph& graph) {
  return std::ranges::any_of(graph.nodes(),
                             [](const Node* node) { return !node->onGpu && node->module->needsCores(); });
}

bool storesTables(const Graph& graph) {
  return std::ranges::any_of(graph.outputs(), [](const auto& output) { return output->format() != nullptr; });
}

bool isBatchedByBytes(const Graph& graph) {
  return std::ranges::any_of(graph.nodes(), [](const Node* node) {
    return dynamic_cast<const BatchedByBytes*>(node->module.get()) != nullptr;
  });
}

void chooseCpuParallelism(const Options& options, std::uint32_t cores, Setup& setup) {
  setup.streams = options.streams->value_or(options.threads->value_or(cores));
  setup.threads = options.threads->value_or(std::min(setup.streams, cores));
  setup.batch = options.batch->value_or(1);
}

void chooseGpuParallelism(const Options& options, std::uint32_t cores, bool needsCores, Setup& setup) {
  const auto devices = static_cast<std::uint32_t>(setup.devices.size());
  const std::uint32_t threadsForEach = options.streams->value_or(needsCores ? mostDefaultGpuThreads : gpuThreads);
  setup.threads = options.threads->value_or(std::min(threadsForEach * devices, cores));

  const std::uint32_t streamsOnEach = options.streams->value_or(std::max(gpuStreams, setup.threads / devices));
  setup.streams = streamsOnEach * devices;

  // More streams share the same number of events, so that the job's memory stays the same.
  constexpr std::uint32_t eventsInFlight = gpuStreams * gpuBatch;
  std::uint64_t batch = eventsInFlight / streamsOnEach;
  // If the host has work, a short job must be cut finely enough to keep all its threads busy until the end.
  constexpr std::uint32_t leastBatchesInStream = 3;
  if (needsCores && *options.maxEvents)
    batch = std::min(batch, **options.maxEvents / (leastBatchesInStream * setup.streams));
  setup.batch = options.batch->value_or(std::clamp<std::uint64_t>(batch, 1, gpuBatch));
}

std::size_t defaultBatchBytes(std::uint32_t events) {
  constexpr std::size_t forEachEvent = 512 << 10;
  constexpr std::size_t least = 16 << 20;
  constexpr std::size_t most = 1 << 30;
  return std::clamp(events * forEachEvent, least, most);
}

void chooseBatchLimits(const Options& options, const Graph& graph, Setup& setup) {
  std::size_t bytes = defaultBatchBytes(setup.batch);
  if (!options.batch->has_value()) {
    const bool onGpu = !setup.devices.empty();
    if (onGpu) bytes = gpuBatchBytes;
    if (onGpu && storesTables(graph)) setup.batchHostBytes = gpuBatchHostBytes;
    if (isBatchedByBytes(graph)) {
      setup.batch = onGpu ? smallEventsInGpuBatch : smallEventsInBatch;
      if (!onGpu) bytes = bytesOfSmallEvents;
    }
  }
  setup.batchBytes = options.batchBytes->value_or(bytes);
}

}  // namespace

std::optional<std::string> whyNoGpu(const Options& options, Rank rank) {
  if (*options.backend == "cpu") return "as asked";
  std::optional<std::string> why = whyUnusable(options, rank);
  if (why && *options.backend == "cuda") options.backend.fail("cannot use the GPU: " + *why);
  if (why && !options.devices->empty()) options.devices.fail("cannot use the GPU: " + *why);
  return why;
}

Setup chooseSetup(const Options& options, const Graph& graph, Rank rank) {
  Setup setup{.shard = options.shard->divided(rank.share), .ranks = rank.share.count};
  const std::uint32_t cores = std::min(usableCores(), maxThreads);
  const auto onGpu = std::ranges::find_if(graph.nodes(), &Node::onGpu);
  if (onGpu == graph.nodes().end()) {
    setup.backend = "cpu";
    setup.detail = whyNoGpu(options, rank).value_or("no module has code for the GPU");
    chooseCpuParallelism(options, cores, setup);
  } else {
    // If the GPU is of no use, a module can be on it only because its own key says so.
    if (const auto why = whyUnusable(options, rank))
      (*onGpu)->settings->at("backend").fail("cannot use the GPU: " + *why);
    checkDevicesExist(options);
    setup.backend = "cuda";
    setup.devices = chooseDevices(options, rank);
    gpu::selectDevice(setup.devices.front());
    setup.detail = gpu::deviceName();
    chooseGpuParallelism(options, cores, hostNeedsCores(graph), setup);
  }
  chooseBatchLimits(options, graph, setup);
  return setup;
}

}  // namespace pixreco::detail
