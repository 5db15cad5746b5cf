#include <fmt/format.h>

#include <cmath>
#include <compare>
#include <map>

#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "BeamSpotTable.h"
#include "TransverseFit.h"

namespace pixreco::beam {

struct Block {
  std::uint32_t run, luminosityBlock;

  auto operator<=>(const Block&) const = default;
};

struct SumsByBlock {
  std::map<Block, BeamSums> blocks;

  void operator+=(const SumsByBlock& other) {
    for (const auto& [block, sums] : other.blocks) blocks[block] += sums;
  }
  void serialize(Archive& archive) { archive(blocks); }
};

class BeamSpotFit : public Analyzer {
 public:
  Input<Tracks> tracks{this, "tracks", "The tracks that know their vertices"};
  Input<Vertices> vertices{this, "vertices", "Those vertices"};

  Parameter<std::string> file{this, "file", "beamspot.csv",
                              "For the job's beam spot; it replaces an earlier such file"};
  Parameter<std::string> blocksFile{this, "blocksFile", "beamspot-blocks.csv", "The same for each luminosity block"};
  Parameter<std::uint32_t> minTracks{this, "minTracks", 1000, "With fewer tracks, a job or a block gets no beam spot"};
  Parameter<std::uint32_t> minVertexTracks{this, "minVertexTracks", 5, "The fewest tracks of a vertex that takes part",
                                           between(3, 1000)};
  Parameter<double> maxZ{this, "maxZ", 10,
                         "Its largest |z| from the old beam spot, in cm; tracks must be found evenly up to there",
                         between(0.1, 1000)};
  Parameter<double> beamWidth{this, "beamWidth", 0.0015, "The beam's width in cm, which only weighs the vertices",
                              between(0.0001, 10)};

  void beginJob(const JobInfo& job) override {
    job_ = &job;
    if (*file == *blocksFile) blocksFile.fail("this must differ from 'file'");
    // A wrong path should show now, and not after hours.
    open(*file, jobHeader());
    open(*blocksFile, blocksHeader());
  }

  void analyze(const Event& event) const override {
    const std::vector<std::vector<Impact>> impacts = impactsByVertex(event);
    const BeamSpot& old = event[beamSpot_];
    BeamSums sums{.events = 1};
    for (std::uint32_t vertex = 0; vertex < impacts.size(); ++vertex) {
      const double z = event[vertices].z(vertex);
      const bool isInWindow = std::abs(z) < *maxZ;
      if (!isInWindow) continue;
      const std::optional<TransversePosition> position = fitTransversePosition(impacts[vertex], *minVertexTracks);
      if (!position) continue;
      const double widthSquared = *beamWidth * *beamWidth;
      sums.x.add(old.z + z, old.x + position->x, position->varianceX + widthSquared);
      sums.y.add(old.z + z, old.y + position->y, position->varianceY + widthSquared);
      sums.length.add(old.z + z, old.z, position->tracks);
      sums.vertices += 1;
      sums.tracks += position->tracks;
    }
    event[sums_].blocks[{event.id().run, event.id().luminosityBlock}] += sums;
  }

  void endJob(Summary& summary) override {
    if (!summary.worthKeeping()) return;
    const SumsByBlock all = sums_.merged();
    BeamSums total;
    for (const auto& [block, sums] : all.blocks) total += sums;
    reportJob(resultOf(total), summary);
    reportBlocks(all, summary);
  }

 private:
  static std::string jobHeader() { return fmt::format("{}\n", resultColumns); }
  static std::string blocksHeader() { return fmt::format("run,luminosityBlock,{},problem\n", resultColumns); }

  std::filesystem::path pathOf(const std::string& name) const { return job_->pathForShard(name); }
  OutputFile open(const std::string& name, const std::string& header) const { return {pathOf(name), *job_, header}; }

  std::vector<std::vector<Impact>> impactsByVertex(const Event& event) const {
    const View<const Tracks> all = event[tracks];
    std::vector<std::vector<Impact>> impacts(event[vertices].rows());
    for (std::uint32_t row = 0; row < all.rows(); ++row) {
      const std::int32_t vertex = all.vertex(row);
      if (vertex == noVertex) continue;
      if (static_cast<std::uint32_t>(vertex) >= impacts.size())
        throw std::runtime_error(fmt::format("track {} has the vertex {}, which the vertices lack", row, vertex));
      const double phi = all.phi(row);
      const Impact impact = {std::sin(phi), std::cos(phi), all.tip(row), all.covTipTip(row)};
      const bool isMeasured = std::isfinite(phi + impact.tip + impact.variance) && impact.variance > 0;
      if (isMeasured) impacts[vertex].push_back(impact);
    }
    return impacts;
  }

  BeamResult resultOf(const BeamSums& sums) const {
    constexpr std::uint64_t minVertices = 10;
    BeamResult result{sums};
    if (sums.tracks < *minTracks) {
      result.problem =
          fmt::format("too few tracks: {} are in usable vertices and {} are needed", sums.tracks, *minTracks);
    } else if (sums.vertices < minVertices) {
      result.problem = fmt::format("too few vertices: {} are usable and {} are needed", sums.vertices, minVertices);
    } else {
      result.region = fitLuminousRegion(sums, *maxZ);
      if (!result.region) result.problem = "the vertices' z have no spread or no peak within maxZ of the old beam spot";
    }
    return result;
  }

  void reportJob(const BeamResult& result, Summary& summary) const {
    summary.add("tracks used", static_cast<double>(result.sums.tracks));
    if (!result.region) {
      summary.warn(fmt::format("no beam spot, so {} is not written: {}", pathOf(*file).string(), result.problem));
      return;
    }
    OutputFile output = open(*file, jobHeader());
    output.write(jobHeader() + resultFields(result) + '\n');
    output.commit(summary);

    const auto add = [&](const char* name, const Measured& measured, int decimals, const char* unit) {
      summary.add(name, fmt::format("{0:.{2}f} +- {1:.{2}f}{3}", measured.value, measured.error, decimals, unit));
    };
    add("x", result.region->x, 5, " cm");
    add("y", result.region->y, 5, " cm");
    add("z", result.region->z, 3, " cm");
    add("dx/dz", result.region->dxdz, 6, "");
    add("dy/dz", result.region->dydz, 6, "");
    add("sigma z", result.region->sigmaZ, 3, " cm");
    summary.add("for conditions.beamSpotFile", std::filesystem::absolute(pathOf(*file)).string());
  }

  void reportBlocks(const SumsByBlock& all, Summary& summary) const {
    OutputFile output = open(*blocksFile, blocksHeader());
    output.write(blocksHeader());
    std::size_t fitted = 0;
    for (const auto& [block, sums] : all.blocks) {
      const BeamResult result = resultOf(sums);
      output.write(
          fmt::format("{},{},{},{}\n", block.run, block.luminosityBlock, resultFields(result), result.problem));
      if (result.region) ++fitted;
    }
    output.commit(summary);
    summary.add("blocks fitted", fmt::format("{} of {}", fitted, all.blocks.size()));
  }

  Condition<BeamSpot> beamSpot_{this};
  State<SumsByBlock> sums_{this};
  const JobInfo* job_ = nullptr;
};
PIXRECO_MODULE(BeamSpotFit, "Fits the beam's position, slopes and length, for the job and for each luminosity block");

}  // namespace pixreco::beam
