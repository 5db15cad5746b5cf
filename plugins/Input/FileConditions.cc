#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

struct StandaloneConditions : ConditionsSource {
  Parameter<std::string> folder{this, "folder", "", "The folder of the files; by default the data folder itself"};

  std::filesystem::path file(const JobInfo& job, const char* name) const {
    return job.inputPath(std::filesystem::path(*folder) / name);
  }

  Provides<Cabling> cabling{this, [this](const JobInfo& job) {
                              return standalone::readCabling(file(job, "cablingMap.bin"), file(job, "fedIds.bin"));
                            }};
  Provides<Gains> gains{this, [this](const JobInfo& job) { return standalone::readGains(file(job, "gain.bin")); }};
  Provides<Geometry> geometry{
      this, [this](const JobInfo& job) { return standalone::readGeometry(file(job, "cpefast.bin")); }};
  Provides<BeamSpot> beamSpot{
      this, [this](const JobInfo& job) { return standalone::readBeamSpot(file(job, "beamspot.bin")); }};
};
PIXRECO_MODULE(StandaloneConditions, "Reads the conditions of a pixeltrack-standalone data set");

struct GeometryFile : ConditionsSource {
  Parameter<std::string> file{this, "file", "geometry.csv", "The geometry table, in the data folder"};
  Parameter<std::vector<float>> beamSpot{
      this, "beamSpot", {0, 0, 0}, "x, y and z of the beam spot, in cm", between(-1e6, 1e6)};

  void beginJob(const JobInfo& /*job*/) override {
    if (beamSpot->size() != 3) beamSpot.fail("expected three numbers: [x, y, z]");
  }

  Provides<Geometry> geometry{this, [this](const JobInfo& job) { return readGeometryTable(job.inputPath(*file)); }};
  Provides<BeamSpot> spot{this,
                          [this](const JobInfo&) { return BeamSpot{(*beamSpot)[0], (*beamSpot)[1], (*beamSpot)[2]}; }};
};
PIXRECO_MODULE(GeometryFile, "Reads a detector's modules from a CSV file");

}  // namespace pixreco
