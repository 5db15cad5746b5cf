#include <cmath>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Module.h>

using namespace pixreco;

struct OuterHits : Module {
  Input<Hits> hits{this, "hits", "Hits to choose from"};
  Parameter<float> radius{this, "radius", 10, "Least distance of a module from the z axis, in cm"};
  Output<Hits> outer{this, "outer", "The hits in such modules"};

  Condition<Geometry> geometry{this};
  Condition<std::vector<bool>> isOuter{this, [this](const Conditions& known) { return flag(known[geometry]); }};

  /// Says for each module of the detector whether it is an outer one.
  std::vector<bool> flag(const Geometry& detector) const {
    std::vector<bool> flags;
    for (const ModuleGeometry& module : detector.modules().host()) {
      const float distance = std::hypot(module.position[0], module.position[1]);
      flags.push_back(distance >= *radius);
    }
    return flags;
  }

  void produce(Event& event) const {
    const View<const Hits> all = event[hits];
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      // The index comes from another module, so at() checks it.
      if (event[isOuter].at(all.detectorIndex(i))) event.make(outer).append(all[i]);
    }
  }
};
PIXRECO_MODULE(OuterHits, "Keeps the hits of the outer modules");
