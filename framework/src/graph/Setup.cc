#include "Setup.h"

#include <fmt/format.h>

#include <numeric>

#include <pixreco/framework/detail/Cores.h>

namespace pixreco::detail {
namespace {

// Enough to keep the link busy while other batches are in their kernels; see docs/performance.md.
constexpr std::uint32_t gpuStreams = 4, gpuBatch = 48, gpuThreads = 3;

std::vector<int> chooseDevices(const Options& options, Rank rank) {
  const int count = gpu::deviceCount();
  std::vector<int> devices = *options.devices;
  for (const int device : devices) {
    if (device >= count) options.devices.fail(fmt::format("there is no GPU {}; the last is {}", device, count - 1));
  }
  if (devices.empty()) {
    devices.resize(rank.share.count > 1 ? count : 1);
    std::iota(devices.begin(), devices.end(), 0);
  }
  if (rank.share.count > 1) return {devices[rank.onItsMachine % devices.size()]};
  return devices;
}

}  // namespace

std::optional<std::string> whyNoGpu(const Options& options) {
  if (*options.backend == "cpu") return "as asked";
  std::optional<std::string> why = gpu::whyUnavailable();
  if (why && *options.backend == "cuda") options.backend.fail("cannot use the GPU: " + *why);
  if (why && !options.devices->empty()) options.devices.fail("cannot use the GPU: " + *why);
  return why;
}

Setup chooseSetup(const Options& options, const Graph& graph, Rank rank) {
  for (const Node* node : graph.nodes()) {
    if (!node->onGpu) continue;
    if (const auto why = gpu::whyUnavailable()) node->settings->at("backend").fail("cannot use the GPU: " + *why);
  }
  const bool onGpu = graph.usesGpu();
  Setup setup{
      .backend = onGpu ? "cuda" : "cpu", .shard = options.shard->divided(rank.share), .ranks = rank.share.count};
  if (onGpu) {
    setup.devices = chooseDevices(options, rank);
    gpu::selectDevice(setup.devices.front());
  }
  setup.detail = onGpu ? gpu::deviceName() : whyNoGpu(options).value_or("no module has code for the GPU");

  const std::uint32_t cores = std::min(usableCores(), maxThreads);
  const std::uint32_t devices = std::max<std::size_t>(setup.devices.size(), 1);
  const std::uint32_t each = options.streams->value_or(
      onGpu ? std::max(gpuStreams, options.threads->value_or(1) / devices) : options.threads->value_or(cores));
  setup.streams = each * devices;
  setup.threads =
      options.threads->value_or(std::min(options.streams->value_or(onGpu ? gpuThreads : cores) * devices, cores));
  setup.batch = options.batch->value_or(onGpu ? std::clamp(gpuStreams * gpuBatch / each, 1U, gpuBatch) : 1);
  setup.batchBytes = options.batchBytes->value_or(std::clamp(setup.batch, 32U, 2048U) << 19);
  return setup;
}

}  // namespace pixreco::detail
