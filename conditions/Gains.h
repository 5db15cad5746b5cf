#pragma once

#include <pixreco/CUDAUtilities/Mirrored.h>
#include <pixreco/conditions/Phase1.h>

namespace pixreco {

/// The gain and pedestal of each half column of the Phase-1 detector. Such a half is a cell, and has two 8-bit codes:
///
///     | pedestal 15-8 | gain 7-0 |
class Gains {
 public:
  /// What the codes stand for.
  struct Scale {
    float minPedestal, pedestalStep, minGain, gainStep;
    std::uint32_t deadFlag, noisyFlag;  ///< A pixel with one of these pedestal codes is removed.

    PIXRECO_INLINE float gain(int codes) const { return static_cast<float>(codes & 255) * gainStep + minGain; }
    PIXRECO_INLINE float pedestal(int codes) const {
      return static_cast<float>(codes >> 8) * pedestalStep + minPedestal;
    }
    PIXRECO_INLINE bool removes(std::uint32_t codes) const {
      const std::uint32_t pedestalCode = codes >> 8;
      return (pedestalCode == deadFlag) | (pedestalCode == noisyFlag);  // A || would branch in a vector loop.
    }
  };

  static constexpr std::uint32_t cells = phase1::modules * phase1::columns * 2;

  PIXRECO_INLINE static std::uint32_t cellOf(std::uint32_t module, std::uint32_t row, std::uint32_t column) {
    const std::uint32_t half = row >= phase1::chipRows ? 1 : 0;
    return (module * phase1::columns + column) * 2 + half;
  }

  /// Throws std::invalid_argument unless there are codes for every cell and the scale is plausible.
  Gains(Scale scale, std::vector<std::uint16_t> codes);

  const Scale& scale() const { return scale_; }
  const Mirrored<std::uint16_t>& codes() const { return codes_; }

 private:
  Scale scale_;
  Mirrored<std::uint16_t> codes_;
};

}  // namespace pixreco
