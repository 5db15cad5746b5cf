#include <algorithm>

#include <pixreco/conditions/Phase1Numbering.h>

#include "ChipCounts.h"
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

#include "../DigiModules.h"

namespace pixreco::monitoring {
namespace {

constexpr std::uint32_t areasInHalf = phase1::columns / phase1::chipColumns;

PIXRECO_INLINE std::uint32_t areaOf(std::uint16_t row, std::uint16_t column) {
  return (row >= phase1::chipRows ? areasInHalf : 0) + column / phase1::chipColumns;
}

void countByArea(View<const Digis> digis, const Geometry& geometry, std::span<std::uint32_t> counts) {
  const DigiModules modules(geometry, Memory::Host);
  for (std::uint32_t row = 0; row < digis.rows(); ++row) {
    const std::uint32_t module = modules.of(digis, row);
    if (module != DigiModules::none) ++counts[module * phase1::chipsPerModule + areaOf(digis.xx(row), digis.yy(row))];
  }
}

#ifdef __CUDACC__
constexpr std::uint32_t areaThreads = 256;

/// Takes each event's digis in each area, and adds them to the histograms. A thread takes an area, in all events.
__global__ void addAreas(const std::uint32_t* inArea, std::uint32_t events, std::uint32_t areas,
                         const std::uint32_t* chipOfArea, Counters::Filler perChip, Counters::Filler squaresPerChip,
                         Counters::Filler perModule) {
  const std::uint32_t area = blockIdx.x * areaThreads + threadIdx.x;
  if (area >= areas) return;
  std::uint64_t digis = 0;
  std::uint64_t squares = 0;
  for (std::size_t event = 0; event < events; ++event) {
    const std::uint64_t count = inArea[event * areas + area];
    digis += count;
    squares += count * count;
  }
  if (digis == 0) return;
  perChip.add(chipOfArea[area], digis);
  squaresPerChip.add(chipOfArea[area], squares);
  perModule.add(area / phase1::chipsPerModule, digis);
}
#endif

}  // namespace

ChipCounts::ChipCounts(Analyzer* owner, const std::function<const Geometry*()>& detector)
    : digisInArea_(owner),
      digis_(owner, "chipDigis", "Digis in each chip, at 16 * module + chip",
             [this, detector](const Conditions&) { return prepare(detector()); }),
      squares_(owner, "chipSquares", "The sum over the events of each chip's digis squared",
               [this](const Conditions&) { return chipOfArea_.size(); }) {}

/// Gives the number of chips.
std::uint32_t ChipCounts::prepare(const Geometry* geometry) {
  geometry_ = geometry;
  if (geometry == nullptr) return 0;
  std::vector<std::uint32_t> chips(geometry->modules().size() * phase1::chipsPerModule);
  for (std::uint32_t module = 0; module < geometry->modules().size(); ++module) {
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      const phase1::ChipOrigin origin = phase1::originOfChip(geometry->modules()[module].detId, chip);
      chips[module * phase1::chipsPerModule + areaOf(origin.row, origin.column)] = chipIndexOf(module, chip);
    }
  }
  chipOfArea_ = Mirrored(std::move(chips));
  return chipOfArea_.size();
}

void ChipCounts::fill(const Event& event, View<const Digis> digis, Counters::Filler perModule) const {
  std::vector<std::uint32_t>& inArea = event[digisInArea_];
  inArea.assign(chipOfArea_.size(), 0);
  countByArea(digis, *geometry_, inArea);

  const Counters::Filler perChip = event[digis_];
  const Counters::Filler squaresPerChip = event[squares_];
  const std::uint32_t modules = geometry_->modules().size();
  for (std::uint32_t module = 0; module < modules; ++module) {
    std::uint64_t inModule = 0;
    for (std::uint32_t area = chipIndexOf(module, 0); area < chipIndexOf(module + 1, 0); ++area) {
      const std::uint64_t count = inArea[area];
      perChip.add(chipOfArea_[area], count);
      squaresPerChip.add(chipOfArea_[area], count * count);
      inModule += count;
    }
    perModule.add(module, inModule);
  }
}

#ifdef __CUDACC__
void ChipCounts::fill(Batch& batch, BatchView<const Digis> allDigis, Counters::Filler perModule) const {
  const std::uint32_t areas = chipOfArea_.size();
  const std::size_t counters = std::size_t{batch.events()} * areas;
  auto* inArea = batch.arena().array<std::uint32_t>(counters);
  gpu::fillAsync(inArea, 0, counters * sizeof(std::uint32_t), batch.stream());

  const DigiModules modules(*geometry_, Memory::Device);
  const gpu::ErrorFlag outside = batch.alarm(digiOutsideModule);
  forEachRow(batch, allDigis, [=] __device__(std::uint32_t event, std::uint32_t row) {
    const View<const Digis> digis = allDigis[event];
    const std::uint32_t module = modules.of(digis, row);
    if (module == DigiModules::none) return;
    if (digis.xx(row) >= phase1::rows || digis.yy(row) >= phase1::columns) {
      outside.raise();
      return;
    }
    const std::uint32_t area = module * phase1::chipsPerModule + areaOf(digis.xx(row), digis.yy(row));
    atomicAdd(&inArea[std::size_t{event} * areas + area], 1);
  });
  gpu::launch(addAreas, gpu::blocksFor(areas, areaThreads), areaThreads, batch.stream(), inArea, batch.events(), areas,
              chipOfArea_.device(), batch[digis_], batch[squares_], perModule);
}
#endif

}  // namespace pixreco::monitoring
