#include <pixreco/conditions/Gains.h>

#include "Plausible.h"

namespace pixreco {

Gains::Gains(Scale scale, std::vector<std::uint16_t> codes) : scale_(scale), codes_(std::move(codes)) {
  if (codes_.size() != cells)
    throw std::invalid_argument(fmt::format("there are {} gain codes, not {}", codes_.size(), cells));
  checkPlausible("the lowest pedestal", scale.minPedestal);
  checkPlausible("the pedestal step", scale.pedestalStep);
  checkPlausible("the lowest gain", scale.minGain);
  checkPlausible("the gain step", scale.gainStep);
}

}  // namespace pixreco
