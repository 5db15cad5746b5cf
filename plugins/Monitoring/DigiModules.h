#pragma once

#include <cstdint>
#include <utility>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::monitoring {

/// Tells which module a digi is in, on the host or in a kernel. A digi that a cut removed has lost its module index,
/// but it counts too, since noise is mostly faint. Its detector id then gives the module.
class DigiModules {
  using Lookup = decltype(std::declval<Geometry>().moduleLookup(Memory::Host));

 public:
  static constexpr std::uint32_t none = Lookup::notFound;

  DigiModules(const Geometry& geometry, Memory memory)
      : lookup_(geometry.moduleLookup(memory)), modules_(geometry.modules().size()) {}

  /// Gives `none` for a word that is no pixel, and for a pixel that was removed without a charge.
  PIXRECO_INLINE std::uint32_t of(View<const Digis> digis, std::uint32_t row) const {
    if (digis.moduleInd(row) < modules_) return digis.moduleInd(row);
    if (digis.adc(row) == 0) return none;
    return lookup_.find(digis.rawIdArr(row));
  }

 private:
  Lookup lookup_;
  std::uint32_t modules_;
};

}  // namespace pixreco::monitoring
