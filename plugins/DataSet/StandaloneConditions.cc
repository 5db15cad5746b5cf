#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/framework/Module.h>

#include "../common/BeamSpotParameter.h"
#include "../common/FieldParameter.h"

namespace pixreco {

struct StandaloneConditions : ConditionsSource {
  Parameter<std::string> folder{this, "folder", "", "The folder of the files; by default the data folder itself"};
  FieldParameter field{this};

  std::filesystem::path file(const JobInfo& job, const char* name) const {
    return job.inputPath(std::filesystem::path(*folder) / name);
  }

  Provides<Cabling> cabling{this, [this](const JobInfo& job) {
                              return standalone::readCabling(file(job, "cablingMap.bin"), file(job, "fedIds.bin"));
                            }};
  Provides<Gains> gains{this, [this](const JobInfo& job) { return standalone::readGains(file(job, "gain.bin")); }};
  Provides<Geometry> geometry{
      this, [this](const JobInfo& job) { return standalone::readGeometry(file(job, "cpefast.bin")); }};
  BeamSpotParameter beamSpot{
      this, [this](const JobInfo& job) { return standalone::readBeamSpot(file(job, "beamspot.bin")); }};
};
PIXRECO_MODULE(StandaloneConditions, "Reads the conditions of a pixeltrack-standalone data set");

}  // namespace pixreco
