#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/detail/Warning.h>

#include "../common/BeamSpotParameter.h"
#include "../common/FieldParameter.h"

namespace pixreco {

struct GeometryFile : ConditionsSource {
  Parameter<std::string> file{this, "file", "geometry.csv", "The geometry table, in the data folder"};
  Parameter<std::vector<float>> beamSpot{
      this, "beamSpot", {0, 0, 0}, "x, y and z of the beam spot, in cm", between(-1e6, 1e6)};
  FieldParameter field{this};

  Provides<Geometry> geometry{this, [this](const JobInfo& job) { return table(job).geometry; }};
  Provides<DetectorIds> ids{this, [this](const JobInfo& job) { return table(job).ids; }};
  BeamSpotParameter spot{this, [this](const JobInfo& /*job*/) { return loadBeamSpot(); }};

  void beginJob(const JobInfo& /*job*/) override {
    if (beamSpot->size() != 3) beamSpot.fail("expected three numbers: [x, y, z]");
  }

  /// The file is read once, although two conditions come from it.
  const GeometryTable& table(const JobInfo& job) {
    if (!loaded) loaded = readGeometryWithIds(job.inputPath(*file));
    if (loaded->ignoredColumnsNote) detail::warnOnce(*loaded->ignoredColumnsNote);
    return *loaded;
  }

  BeamSpot loadBeamSpot() const {
    const std::vector<float>& position = *beamSpot;
    return {position[0], position[1], position[2]};
  }

  std::optional<GeometryTable> loaded;
};
PIXRECO_MODULE(GeometryFile, "Reads a detector's modules from a CSV file");

}  // namespace pixreco
