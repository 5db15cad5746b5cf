// Sorts digis and clusters by detector on the GPU.
//
//     countDigis     counts the digis of each module and each cluster, and notes the modules' detector ids
//     checkTables    checks the clusters and modules against those counts, and adds up each module's counters
//     placeModules   sorts the modules by id, and finds where each begins in the outputs
//     groupDigis     lists the digis module by module
//     writeModules   sorts each module's clusters, and writes the three outputs
//
// A module's digis must keep their order, which atomic counters alone would lose. So an event's digis are cut into
// parts, and each part has its own counter for each module. The parts then fill a module's rows one after another:
//
//     digis:        | part 0: A B A | part 1: B A |
//     by module:    | A of part 0, A of part 0, A of part 1 | B of part 0, B of part 1 |
#include <algorithm>

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/algorithm/Team.h>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "GpuDetSets.h"
#include "ModuleWriter.cuh"

namespace pixreco::detSets {
namespace {

constexpr std::uint32_t countThreads = 256;
constexpr std::uint32_t writingWarps = 4;
constexpr std::uint32_t modulesPerWarp = 2;
constexpr std::uint32_t maxParts = 256;

/// A module with its id, as one number to sort by:  | detector id 63-32 | module index 31-0 |
using ModuleKey = unsigned long long;
/// The key of a module without digis, which sorts last.
constexpr ModuleKey unusedModule = ~0ULL;

__device__ ModuleKey keyOf(std::uint32_t rawId, std::uint32_t module) { return (ModuleKey{rawId} << 32) | module; }
__device__ std::uint32_t rawIdOf(ModuleKey key) { return key >> 32; }
__device__ std::uint32_t moduleOf(ModuleKey key) { return static_cast<std::uint32_t>(key); }

/// What the kernels share. An array for each module, cluster or digi is laid out like that input table.
struct Sorting {
  /// One part's counter for each module of an event.
  __device__ std::uint32_t* countersOf(std::uint32_t event, std::uint32_t part) const {
    return partCounters + std::size_t{part} * input.modules.capacity() + input.modules.begin(event);
  }

  ClusteredBatch input;
  Outputs<BatchView> output;
  gpu::ErrorFlag mismatch;
  std::uint32_t parts;
  std::uint32_t* partCounters;

  // For each module.
  ModuleKey* moduleKeys;
  ModuleKey* spareKeys;
  ModulePlace* places;

  // For each cluster.
  std::uint32_t* clusterCounters;  ///< First the number of its digis, and then the row for its next pixel.
  std::uint32_t* clusterOrder;

  // For each digi.
  std::uint32_t* digiOrder;

  // For each event.
  std::uint32_t* isMismatched;
  std::uint32_t* digisInEvent;
  std::uint32_t* clustersInEvent;
};

/// The rows of its event that a block takes, in a grid of (parts, events).
struct Part {
  __device__ explicit Part(std::uint64_t rows)
      : begin(rows * blockIdx.x / gridDim.x), end(rows * (blockIdx.x + 1) / gridDim.x) {}

  std::uint32_t begin;
  std::uint32_t end;
};

/// Whether a digi names a cluster that exists. The table of modules has not been checked yet.
__device__ bool namesACluster(const ClusteredDigis& input, std::uint32_t module, std::uint32_t number) {
  if (module >= input.modules.rows() || number >= input.modules.clusInModule(module)) return false;
  return std::uint64_t{input.modules.clusModuleStart(module)} + number < input.clusters.rows();
}

/// Takes the digis. Gives the parts' counters, each cluster's number of digis, and the modules' keys. A block takes a
/// part, and a thread takes a digi.
__global__ void countDigis(Sorting job) {
  const std::uint32_t event = blockIdx.y;
  const ClusteredDigis input = job.input[event];
  ModuleKey* moduleKeys = job.moduleKeys + job.input.modules.begin(event);
  std::uint32_t* digisInCluster = job.clusterCounters + job.input.clusters.begin(event);
  const Part part(input.digis.rows());
  for (std::uint32_t first = part.begin; first < part.end; first += countThreads) {
    const std::uint32_t row = first + threadIdx.x;
    ModuleKey key = unusedModule;
    if (row < part.end && input.digis.clus(row) >= 0) {
      const std::uint32_t module = input.digis.moduleInd(row);
      const std::uint32_t number = input.digis.clus(row);
      if (namesACluster(input, module, number)) {
        key = keyOf(input.digis.rawIdArr(row), module);
        atomicAdd(digisInCluster + input.modules.clusModuleStart(module) + number, 1);
      } else {
        job.isMismatched[event] = 1;
      }
    }

    // Of the lanes that have the same key, the first speaks for all.
    const unsigned sameKey = __match_any_sync(gpu::detail::wholeWarp, key);
    if (key == unusedModule || (sameKey & gpu::detail::lanesBelow()) != 0) continue;
    atomicAdd(job.countersOf(event, blockIdx.x) + moduleOf(key), __popc(sameKey));
    const ModuleKey earlier = atomicCAS(moduleKeys + moduleOf(key), unusedModule, key);
    if (earlier != unusedModule && earlier != key) job.isMismatched[event] = 1;
  }
}

/// Takes those counts. Notes whether the tables match, and gives each module's number of digis. It turns a part's
/// counter into the number of the module's digis in earlier parts. A thread takes a module, and then a cluster.
__global__ void checkTables(Sorting job) {
  const std::uint32_t event = blockIdx.y;
  const ClusteredDigis input = job.input[event];
  const std::uint32_t thread = blockIdx.x * countThreads + threadIdx.x;
  const std::uint32_t threads = gridDim.x * countThreads;

  std::uint32_t* counters = job.countersOf(event, 0);
  const std::size_t countersPerPart = job.input.modules.capacity();
  ModulePlace* places = job.places + job.input.modules.begin(event);
  for (std::uint32_t module = thread; module < input.modules.rows(); module += threads) {
    if (!input.isModuleInPlace(module)) job.isMismatched[event] = 1;
    std::uint32_t digis = 0;
    for (std::uint32_t part = 0; part < job.parts; ++part) {
      std::uint32_t& counter = counters[part * countersPerPart + module];
      const std::uint32_t digisInPart = counter;
      // A part that has no digi of this module never uses its counter.
      if (digisInPart > 0) counter = digis;
      digis += digisInPart;
    }
    places[module].digis = digis;
  }

  const std::uint32_t* digisInCluster = job.clusterCounters + job.input.clusters.begin(event);
  for (std::uint32_t hit = thread; hit < input.clusters.rows(); hit += threads) {
    if (!input.isClusterInPlace(hit) || digisInCluster[hit] != input.clusters.size(hit)) job.isMismatched[event] = 1;
  }
}

/// Returns an event's keys in ascending order. The sort is several times faster in shared memory, if they fit there.
__device__ std::span<const ModuleKey> sortKeys(const Sorting& job, Team team, std::uint32_t event) {
  constexpr std::uint32_t sharedCapacity = 2048;
  __shared__ ModuleKey sharedKeys[sharedCapacity];
  __shared__ ModuleKey sharedSpare[sharedCapacity];
  const std::uint32_t count = job.input.modules[event].rows();
  const std::uint32_t firstModule = job.input.modules.begin(event);
  std::span<ModuleKey> keys(job.moduleKeys + firstModule, count);
  std::span<ModuleKey> spare(job.spareKeys + firstModule, count);
  if (count <= sharedCapacity) {
    team.forEach(count, [&](std::uint32_t i) { sharedKeys[i] = keys[i]; });
    keys = std::span<ModuleKey>(sharedKeys, count);
    spare = std::span<ModuleKey>(sharedSpare, count);
  }
  team.sort(keys, spare, [](ModuleKey a, ModuleKey b) { return a < b; });
  return keys;
}

/// Takes the keys and the modules' numbers of digis. Gives each module's place and each event's numbers of rows, which
/// stay 0 if its tables do not match. A block takes an event.
__global__ void __launch_bounds__(Team::gpuThreads) placeModules(Sorting job) {
  const Team team;
  const std::uint32_t event = blockIdx.x;
  const View<const ModuleClusters> modules = job.input.modules[event];
  const std::span<const ModuleKey> keys = sortKeys(job, team, event);
  bool isMismatched = job.isMismatched[event] != 0;
  team.forEach(modules.rows(), [&](std::uint32_t i) {
    const bool sharesId = i > 0 && keys[i] != unusedModule && rawIdOf(keys[i]) == rawIdOf(keys[i - 1]);
    if (sharesId) isMismatched = true;
  });
  if (__syncthreads_or(isMismatched)) {
    job.mismatch.raise();
    return;
  }

  ModulePlace* places = job.places + job.input.modules.begin(event);
  const std::uint32_t used =
      detail::partitionPoint(modules.rows(), [&](std::uint32_t i) { return keys[i] != unusedModule; });
  const std::uint32_t digis = team.countAndFill(
      used, [&](std::uint32_t i) { return places[moduleOf(keys[i])].digis; },
      [&](std::uint32_t i, std::uint32_t first) { places[moduleOf(keys[i])].firstDigi = first; });
  const std::uint32_t clusters = team.countAndFill(
      used, [&](std::uint32_t i) { return modules.clusInModule(moduleOf(keys[i])); },
      [&](std::uint32_t i, std::uint32_t first) {
        places[moduleOf(keys[i])].firstCluster = first;
        places[moduleOf(keys[i])].rawId = rawIdOf(keys[i]);
      });
  if (threadIdx.x != 0) return;
  job.digisInEvent[event] = digis;
  job.clustersInEvent[event] = clusters;
}

/// Takes the places and the parts' counters. Gives digiOrder, and lays the outputs out. One warp takes a part, and goes
/// through its digis in order.
__global__ void groupDigis(Sorting job) {
  const std::uint32_t event = blockIdx.y;
  if (blockIdx.x == 0) {
    // The outputs have room for every row of the inputs, so they always fit.
    const bool publishes = threadIdx.x == 0;
    placeRows(job.output.digis, job.digisInEvent, event, publishes);
    placeRows(job.output.pixels, job.digisInEvent, event, publishes);
    placeRows(job.output.clusters, job.clustersInEvent, event, publishes);
  }
  if (job.digisInEvent[event] == 0) return;

  const View<const Digis> digis = job.input.digis[event];
  const ModulePlace* places = job.places + job.input.modules.begin(event);
  std::uint32_t* digiOrder = job.digiOrder + job.input.digis.begin(event);
  const Part part(digis.rows());
  for (std::uint32_t first = part.begin; first < part.end; first += warp::lanes) {
    const std::uint32_t row = min(first + warp::lane(), part.end - 1);
    const std::uint32_t module = digis.moduleInd(row);
    const bool isKept = digis.clus(row) >= 0 && first + warp::lane() < part.end;
    const std::uint32_t firstOfModule = isKept ? places[module].firstDigi : 0;
    const std::uint32_t place = warp::takePlace(job.countersOf(event, blockIdx.x), isKept ? module : warp::noKey);
    if (isKept) digiOrder[firstOfModule + place] = row;
  }
}

/// Takes digiOrder and the places, and gives the outputs' rows. A warp takes a module; see ModuleWriter.cuh.
__global__ void __launch_bounds__(writingWarps* warp::lanes) writeModules(Sorting job) {
  __shared__ std::uint32_t rowCounters[writingWarps][ModuleWriter::rowsAtOnce];
  const std::uint32_t event = blockIdx.y;
  if (job.digisInEvent[event] == 0) return;
  const std::uint32_t firstHit = job.input.clusters.begin(event);
  const ModulePlace* places = job.places + job.input.modules.begin(event);
  ModuleWriter writer{.input = job.input[event],
                      .output = {job.output.digis[event], job.output.clusters[event], job.output.pixels[event]},
                      .digiOrder = job.digiOrder + job.input.digis.begin(event),
                      .clusterOrder = job.clusterOrder + firstHit,
                      .nextPixel = job.clusterCounters + firstHit,
                      .rowCounters = rowCounters[warp::index()]};
  const View<const ModuleClusters> modules = writer.input.modules;
  const std::uint32_t firstModule = blockIdx.x * writingWarps + warp::index();
  for (std::uint32_t module = firstModule; module < modules.rows(); module += gridDim.x * writingWarps) {
    writer.module = modules[module];
    if (writer.module.clusInModule == 0) continue;
    writer.place = places[module];
    writer.run();
  }
}

}  // namespace

void sortAsync(DeviceWorkspace& work, const ClusteredBatch& input, const Outputs<BatchView>& output,
               gpu::ErrorFlag mismatch) {
  const std::uint32_t events = work.events();
  const std::size_t modules = input.modules.capacity();
  const std::size_t clusters = input.clusters.capacity();
  // More parts give more warps work, but the counters should not outnumber the digis.
  const std::uint32_t parts = std::clamp<std::uint32_t>(input.digis.capacity() / modules, 1, maxParts);
  const std::span<std::uint32_t> perEvent = work.zeros(std::size_t{3} * events);
  const Sorting job{.input = input,
                    .output = output,
                    .mismatch = mismatch,
                    .parts = parts,
                    .partCounters = work.zeros(parts * modules).data(),
                    .moduleKeys = work.array<ModuleKey>(modules).data(),
                    .spareKeys = work.array<ModuleKey>(modules).data(),
                    .places = work.array<ModulePlace>(modules).data(),
                    .clusterCounters = work.zeros(clusters).data(),
                    .clusterOrder = work.array<std::uint32_t>(clusters).data(),
                    .digiOrder = work.array<std::uint32_t>(input.digis.capacity()).data(),
                    .isMismatched = perEvent.data(),
                    .digisInEvent = perEvent.data() + events,
                    .clustersInEvent = perEvent.data() + 2 * events};
  constexpr unsigned char byteOfUnusedModule = 0xFF;
  gpu::fillAsync(job.moduleKeys, byteOfUnusedModule, modules * sizeof(ModuleKey), work.stream());
  const std::uint32_t moduleBlocks = gpu::blocksFor(modules / events, writingWarps * modulesPerWarp);
  gpu::launch(countDigis, {parts, events}, countThreads, work.stream(), job);
  gpu::launch(checkTables, {parts, events}, countThreads, work.stream(), job);
  gpu::launch(placeModules, events, Team::gpuThreads, work.stream(), job);
  gpu::launch(groupDigis, {parts, events}, warp::lanes, work.stream(), job);
  gpu::launch(writeModules, {moduleBlocks, events}, writingWarps * warp::lanes, work.stream(), job);
}

}  // namespace pixreco::detSets
