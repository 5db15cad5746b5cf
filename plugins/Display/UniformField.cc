#include "../common/FieldParameter.h"

namespace pixreco {

/// With this, stored tracks can be drawn as curves when the other conditions of their job are not at hand.
struct UniformField : ConditionsSource {
  FieldParameter field{this};
};
PIXRECO_MODULE(UniformField, "A magnetic field, without a detector");

}  // namespace pixreco
