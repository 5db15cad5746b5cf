#pragma once

#include <cmath>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/framework/Module.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {

/// As a member of a conditions source, this gives it the parameter `beamSpotFile` and has it provide the BeamSpot.
/// Without a file that is the source's own, which `BeamSpot loadOwn(const JobInfo&)` gives.
class BeamSpotParameter {
 public:
  template <class Load>
  BeamSpotParameter(ConditionsSource* owner, Load loadOwn)
      : file_(owner, "beamSpotFile", {}, "A file from BeamSpotFit, in the data folder; it replaces the beam spot"),
        spot_(owner, [this, loadOwn](const JobInfo& job) {
          return file_->has_value() ? read(job.inputPaths({**file_})) : loadOwn(job);
        }) {}

 private:
  BeamSpot read(const std::vector<std::filesystem::path>& paths) const {
    if (paths.size() > 1) file_.fail("this pattern matches several files, and a job has one beam spot");
    TextTable table(paths.front(), {"x", "y", "z"});
    if (!table.next()) table.fail("there is no row with a beam spot");
    const BeamSpot spot = {coordinate(table, "x"), coordinate(table, "y"), coordinate(table, "z")};
    if (table.next()) table.fail("there is a second row, and a job has one beam spot; keep only the row that you want");
    return spot;
  }

  static float coordinate(const TextTable& table, const std::string& name) {
    constexpr float farthest = 1e6;
    const float value = table.real(table.column(name));
    if (std::abs(value) > farthest) table.fail(name + " is more than 1000000 cm from the origin");
    return value;
  }

  Parameter<std::optional<std::string>> file_;
  Provides<BeamSpot> spot_;
};

}  // namespace pixreco
