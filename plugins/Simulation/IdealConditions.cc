#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/IdealDetector.h>
#include <pixreco/framework/Module.h>

#include "../common/BeamSpotParameter.h"
#include "../common/FieldParameter.h"

namespace pixreco {

struct IdealConditions : ConditionsSource {
  Provides<Cabling> cabling{this, [](const JobInfo&) { return ideal::phase1Cabling(); }};
  Provides<Gains> gains{this, [](const JobInfo&) { return ideal::phase1Gains(); }};
  Provides<Geometry> geometry{this, [](const JobInfo&) { return ideal::phase1Geometry(); }};
  BeamSpotParameter beamSpot{this, [](const JobInfo&) { return BeamSpot{}; }};
  FieldParameter field{this};
};
PIXRECO_MODULE(IdealConditions, "An idealised Phase-1 detector");

struct IdealPhase2Conditions : ConditionsSource {
  Provides<Geometry> geometry{this, [](const JobInfo&) { return ideal::phase2Geometry(); }};
  BeamSpotParameter beamSpot{this, [](const JobInfo&) { return BeamSpot{}; }};
  FieldParameter field{this};
};
PIXRECO_MODULE(IdealPhase2Conditions, "An idealised Phase-2 inner tracker");

}  // namespace pixreco
