#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/framework/Module.h>

#include "../common/FieldParameter.h"

namespace pixreco {

struct GeometryFile : ConditionsSource {
  Parameter<std::string> file{this, "file", "geometry.csv", "The geometry table, in the data folder"};
  Parameter<std::vector<float>> beamSpot{
      this, "beamSpot", {0, 0, 0}, "x, y and z of the beam spot, in cm", between(-1e6, 1e6)};
  FieldParameter field{this};

  void beginJob(const JobInfo& /*job*/) override {
    if (beamSpot->size() != 3) beamSpot.fail("expected three numbers: [x, y, z]");
  }

  Provides<Geometry> geometry{this, [this](const JobInfo& job) { return readGeometryTable(job.inputPath(*file)); }};
  Provides<BeamSpot> spot{this,
                          [this](const JobInfo&) { return BeamSpot{(*beamSpot)[0], (*beamSpot)[1], (*beamSpot)[2]}; }};
};
PIXRECO_MODULE(GeometryFile, "Reads a detector's modules from a CSV file");

}  // namespace pixreco
