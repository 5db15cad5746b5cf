#pragma once

#include <cstdint>
#include <vector>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Archive.h>
#include <pixreco/framework/Event.h>

namespace pixreco::monitoring {

/// The pixels in the busiest modules of one event.
struct Display {
  static constexpr std::size_t mostModules = 4;
  static constexpr std::size_t mostPixels = 5000;  ///< in each module

  struct Pixel {
    std::uint16_t row, column;
    std::int32_t cluster;  ///< negative if the pixel was removed
    std::uint32_t charge;
  };

  struct Module {
    void serialize(Archive& archive) { archive(index, digis, pixels); }

    std::uint32_t index = 0;
    std::uint32_t digis = 0;
    std::vector<Pixel> pixels;
  };

  /// Keeps the earlier event, so that the result does not depend on which stream saw which.
  void operator+=(const Display& other) {
    if (other.position < position) *this = other;
  }

  void serialize(Archive& archive) { archive(position, id, modules); }

  std::uint64_t position = UINT64_MAX;  ///< of the event in the job
  EventId id;
  std::vector<Module> modules;
};

/// The modules to display, with the busiest first.
std::vector<Display::Module> busiestModules(const Geometry& geometry, View<const Digis> digis);

}  // namespace pixreco::monitoring
