#pragma once

#include <pixreco/framework/Parameter.h>

namespace pixreco {

/// The range of a cut. Its upper end is high enough to turn any cut off, and low enough that products stay finite.
inline Allowed notNegative() { return between(0, 1e9); }

}  // namespace pixreco
