#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Module.h>

#include "HotPixels.h"

namespace pixreco::monitoring {

/// Counts the digis in every pixel. That is too much memory to have for each stream, so all streams add to the same
/// counts. Like a State, they are saved with the output, and add up over resumed jobs and MPI ranks.
class PixelCounts {
 public:
  static constexpr std::uint64_t mostPixels = 4'000'000'000;
  static std::uint64_t pixelsIn(const Geometry& geometry);

  explicit PixelCounts(Analyzer* owner);

  /// Until this is called, nothing is counted. The geometry must live as long as this does.
  void switchOn(const Geometry& geometry);
  bool isOn() const { return geometry_ != nullptr; }

  /// The digis must be inside their modules.
  void fill(View<const Digis> digis) const;

  HotPixelSearch search() const;

 private:
  /// A pixel is at `column * rows + row`. Its count is `256 * high + low`. Most counts stay small, so each array is
  /// made only when it is needed.
  struct ModuleCounts {
    void add(std::uint32_t pixel, std::uint8_t digis);
    std::uint64_t count(std::uint32_t pixel) const;

    std::uint32_t rows = 0, pixels = 0;
    std::vector<std::uint8_t> low;
    std::vector<std::uint32_t> high;
    std::mutex mutex;
  };

  std::string save() const;
  void addSaved(std::string_view bytes);

  const Geometry* geometry_ = nullptr;
  mutable std::deque<ModuleCounts> modules_;
};

}  // namespace pixreco::monitoring
