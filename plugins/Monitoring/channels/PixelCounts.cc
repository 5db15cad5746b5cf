#include "PixelCounts.h"

#include <stdexcept>

#include "../DigiModules.h"

namespace pixreco::monitoring {
namespace {

/// A module's counts as they are saved. Most pixels have none, so the low bytes are stored as steps.
struct SavedPixels {
  struct Step {
    std::uint8_t distance;  ///< from the pixel of the step before, or from the first pixel
    std::uint8_t low;
  };

  void serialize(Archive& archive) { archive(steps, high); }

  std::vector<Step> steps;
  std::vector<std::uint32_t> high;
};

std::vector<SavedPixels::Step> stepsThrough(const std::vector<std::uint8_t>& low) {
  std::vector<SavedPixels::Step> steps;
  std::uint8_t distance = 0;
  for (const std::uint8_t count : low) {
    if (count > 0 || distance == UINT8_MAX) {
      steps.push_back({distance, count});
      distance = 0;
    }
    ++distance;
  }
  return steps;
}

}  // namespace

void PixelCounts::ModuleCounts::add(std::uint32_t pixel, std::uint8_t digis) {
  if (low.empty()) low.resize(pixels);
  const std::uint32_t sum = low[pixel] + digis;
  low[pixel] = static_cast<std::uint8_t>(sum);
  if (sum <= UINT8_MAX) return;
  high.resize(pixels);
  ++high[pixel];
}

std::uint64_t PixelCounts::ModuleCounts::count(std::uint32_t pixel) const {
  return (high.empty() ? 0 : std::uint64_t{high[pixel]} << 8) + low[pixel];
}

std::uint64_t PixelCounts::pixelsIn(const Geometry& geometry) {
  std::uint64_t pixels = 0;
  for (const ModuleShape& shape : geometry.shapes().host()) pixels += std::uint64_t{shape.rows} * shape.columns;
  return pixels;
}

PixelCounts::PixelCounts(Analyzer* owner) {
  declarationsOf(*owner).states.push_back(
      {.save = [this] { return save(); }, .add = [this](std::string_view bytes) { addSaved(bytes); }});
}

void PixelCounts::switchOn(const Geometry& geometry) {
  geometry_ = &geometry;
  for (const ModuleShape& shape : geometry.shapes().host()) {
    ModuleCounts& counts = modules_.emplace_back();
    counts.rows = shape.rows;
    counts.pixels = shape.rows * shape.columns;
  }
}

void PixelCounts::fill(View<const Digis> digis) const {
  const DigiModules digiModules(*geometry_, Memory::Host);
  std::uint32_t row = 0;
  while (row < digis.rows()) {
    const std::uint32_t module = digiModules.of(digis, row);
    if (module == DigiModules::none) {
      ++row;
      continue;
    }
    // A module's digis mostly follow one another, so one lock serves many.
    ModuleCounts& counts = modules_[module];
    const std::lock_guard lock(counts.mutex);
    for (; row < digis.rows() && digiModules.of(digis, row) == module; ++row)
      counts.add(digis.yy(row) * counts.rows + digis.xx(row), 1);
  }
}

HotPixelSearch PixelCounts::search() const {
  HotPixelSearch search(pixelsIn(*geometry_));
  std::vector<std::uint64_t> whole;
  for (std::uint32_t module = 0; module < modules_.size(); ++module) {
    const ModuleCounts& counts = modules_[module];
    if (counts.low.empty()) continue;
    whole.resize(counts.pixels);
    for (std::uint32_t pixel = 0; pixel < counts.pixels; ++pixel) whole[pixel] = counts.count(pixel);
    search.searchModule(module, counts.rows, whole);
  }
  return search;
}

std::string PixelCounts::save() const {
  std::string bytes;
  for (const ModuleCounts& counts : modules_)
    bytes += Archive::save(SavedPixels{stepsThrough(counts.low), counts.high});
  return bytes;
}

void PixelCounts::addSaved(std::string_view bytes) {
  constexpr const char* misfit = "the saved counts of the pixels do not fit the geometry";
  for (ModuleCounts& counts : modules_) {
    const auto saved = Archive::load<SavedPixels>(bytes);
    std::uint32_t pixel = 0;
    for (const SavedPixels::Step& step : saved.steps) {
      pixel += step.distance;
      if (pixel >= counts.pixels) throw std::runtime_error(misfit);
      counts.add(pixel, step.low);
    }
    if (saved.high.empty()) continue;
    if (saved.high.size() != counts.pixels) throw std::runtime_error(misfit);
    counts.low.resize(counts.pixels);
    counts.high.resize(counts.pixels);
    for (std::uint32_t i = 0; i < counts.pixels; ++i) counts.high[i] += saved.high[i];
  }
}

}  // namespace pixreco::monitoring
