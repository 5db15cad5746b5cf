#pragma once

#include "Graph.h"

namespace pixreco::detail {

/// A process's place among those that share one job.
struct Rank {
  Shard share;
  std::uint32_t onItsMachine = 0;
};

/// How a job is run, with the defaults filled in.
struct Setup {
  std::string backend;       ///< cpu or cuda
  std::string detail;        ///< the GPU's name, or why there is none
  std::vector<int> devices;  ///< empty on the CPU
  std::uint32_t threads;
  std::uint32_t batch;
  std::uint32_t streams;  ///< of all devices together
  std::size_t batchBytes;
  /// If it is not 0, a batch takes only so many events that their tables have about this size on the host.
  std::size_t batchHostBytes = 0;
  Shard shard;
  std::uint64_t ranks;
};

/// Why the modules that are not pinned to a back end stay on the host, or nothing if they go to the GPU.
std::optional<std::string> whyNoGpu(const Options& options, Rank rank = {});

/// It also makes the first of the job's GPUs the current one.
Setup chooseSetup(const Options& options, const Graph& graph, Rank rank);

}  // namespace pixreco::detail
