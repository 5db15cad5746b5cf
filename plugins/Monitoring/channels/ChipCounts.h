#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Histogram.h>

namespace pixreco::monitoring {

constexpr const char* digiOutsideModule = "a digi is in a row or a column that its module does not have";

/// Where a chip is in the histograms.
constexpr std::uint32_t chipIndexOf(std::uint32_t module, std::uint32_t chip) {
  return module * phase1::chipsPerModule + chip;
}

/// Adds up the digis in each chip of a Phase-1 detector. Their squares are added up too, event by event, since the
/// spread tells steady noise from one large cluster.
class ChipCounts {
 public:
  /// `detector` is asked once the owner's earlier conditions are made. If it gives null, nothing is counted.
  ChipCounts(Analyzer* owner, const std::function<const Geometry*()>& detector);

  bool isOn() const { return geometry_ != nullptr; }

  /// It also adds the digis to `perModule`, which saves a second pass over them. They must be inside their modules.
  void fill(const Event& event, View<const Digis> digis, Counters::Filler perModule) const;
  /// The same on the GPU, where a digi outside its module fails the batch.
  void fill(Batch& batch, BatchView<const Digis> digis, Counters::Filler perModule) const;

  HistogramData digis() const { return digis_.merged(); }
  HistogramData squares() const { return squares_.merged(); }

 private:
  std::uint32_t prepare(const Geometry* geometry);

  const Geometry* geometry_ = nullptr;
  /// A pixel's area is its sixteenth of the module, counted along the lower rows and then along the upper ones. It is
  /// quicker to find than the chip. For the areas of all modules, this has the chips' indices.
  Mirrored<std::uint32_t> chipOfArea_;
  Scratch<std::vector<std::uint32_t>> digisInArea_;
  Counters digis_;
  Counters squares_;
};

}  // namespace pixreco::monitoring
