#include <array>
#include <optional>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "TruthLayout.h"

namespace pixreco {

class DataSetWriter : public Writer {
 public:
  Input<FedFragments> fragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytes{this, "raw", "The bytes that hold them"};
  Input<Counts> counts{this, "counts", "Counts to write as digicluster.bin", optional};
  Input<Collisions> collisions{this, "truth", "True collisions to write as truth.bin", optional};
  Input<Particles> particles{this, "truth", "Their particles", optional};
  Input<Crossings> crossings{this, "truth", "Where those crossed the sensors", optional};
  Parameter<std::string> folder{this, "folder", "", "Where to write; by default the data folder itself"};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};
  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};

  void beginJob(const JobInfo& job) override {
    const auto pathOf = [&](const char* name) { return job.dataPath(std::filesystem::path(*folder) / name); };
    for (const char* name : standalone::fileNames) conditionsFiles_.emplace_back(pathOf(name), job);
    rawFile_.emplace(pathOf("raw.bin"), job);
    if (counts.connected()) countsFile_.emplace(pathOf("digicluster.bin"), job);
    if (collisions.connected()) truthFile_.emplace(pathOf("truth.bin"), job);
  }

  void write(const Event& event) override {
    writeConditionsOnce(event);
    const View<const FedFragments> feds = event[fragments];
    writeWords(*rawFile_, {feds.rows()});
    for (std::uint32_t i = 0; i < feds.rows(); ++i) {
      writeWords(*rawFile_, {feds.fed(i), feds.size(i)});
      rawFile_->write(std::as_bytes(bytesOf(feds[i], event[bytes])));
    }
    if (truthFile_) writeTruth(event);
    if (!countsFile_) return;
    const Counts::Row row = event.has(counts) ? event[counts][0] : Counts::Row{};
    writeWords(*countsFile_, {row.nModules, row.nDigis, row.nClusters});
  }

  void endJob(Summary& summary) override {
    if (!summary.worthKeeping() || !writtenConditions_) return;

    // The files belong together, so none gets its name unless all can.
    for (OutputFile& file : conditionsFiles_) prepareCommit(file);
    prepareCommit(*rawFile_);
    if (countsFile_) prepareCommit(*countsFile_);
    if (truthFile_) prepareCommit(*truthFile_);

    // The conditions are whole even if the job is not, so only the events' files can be marked as incomplete.
    for (OutputFile& file : conditionsFiles_) file.commit();
    rawFile_->commit(summary);
    if (countsFile_) countsFile_->commit(summary);
    if (truthFile_) truthFile_->commit(summary);
  }

 private:
  /// Conditions stay in one place for the whole job, so their addresses tell whether they have changed.
  using ConditionsAddresses = std::array<const void*, 4>;

  static void writeWords(OutputFile& file, std::initializer_list<std::uint32_t> words) {
    file.write(std::as_bytes(std::span(words)));
  }

  static void prepareCommit(OutputFile& file) {
    file.flush();
    file.checkCommit();
  }

  void writeConditionsOnce(const Event& event) {
    const ConditionsAddresses current = {&event[cabling], &event[gains], &event[geometry], &event[beamSpot]};
    if (writtenConditions_ == current) return;
    if (writtenConditions_)
      throw std::runtime_error("the conditions change here, and a data set can hold only one set");
    const auto contents = standalone::encode(event[cabling], event[gains], event[geometry], event[beamSpot]);
    for (std::size_t i = 0; i < contents.size(); ++i) conditionsFiles_[i].write(contents[i]);
    if (truthFile_) writeHeader(TruthHeader{.beamSpot = event[beamSpot]});
    writtenConditions_ = current;
  }

  void writeHeader(const auto& header) { truthFile_->write(std::as_bytes(std::span(&header, 1))); }

  void writeTruth(const Event& event) {
    writeHeader(TruthEventHeader{fingerprintOf(event[fragments]), event[collisions].rows(), event[particles].rows(),
                                 event[crossings].rows()});
    const auto writeColumn = [this](std::span<const std::byte> values) { truthFile_->write(values); };
    forEachColumn(event[collisions], writeColumn);
    forEachColumn(event[particles], writeColumn);
    forEachColumn(event[crossings], writeColumn);
  }

  std::vector<OutputFile> conditionsFiles_;  // In the order of standalone::fileNames.
  std::optional<OutputFile> rawFile_, countsFile_, truthFile_;
  std::optional<ConditionsAddresses> writtenConditions_;
};
PIXRECO_MODULE(DataSetWriter, "Writes raw data and their conditions as a pixeltrack-standalone data set");

}  // namespace pixreco
