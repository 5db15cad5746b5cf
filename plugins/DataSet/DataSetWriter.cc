#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

namespace pixreco {

class DataSetWriter : public Writer {
 public:
  Input<FedFragments> fragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytes{this, "raw", "The bytes that hold them"};
  Input<Counts> counts{this, "counts", "Counts to write as digicluster.bin", optional};
  Parameter<std::string> folder{this, "folder", "", "Where to write; by default the data folder itself"};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};
  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};

  void beginJob(const JobInfo& job) override {
    const auto open = [&](const char* name) {
      files_.push_back({job.dataPath(std::filesystem::path(*folder) / name), job});
    };
    for (const char* name : standalone::fileNames) open(name);
    open("raw.bin");
    if (counts.connected()) open("digicluster.bin");
  }

  void write(const Event& event) override {
    writeConditionsOnce(event);
    OutputFile& raw = files_[standalone::fileNames.size()];
    const View<const FedFragments> feds = event[fragments];
    writeWords(raw, {feds.rows()});
    for (std::uint32_t i = 0; i < feds.rows(); ++i) {
      writeWords(raw, {feds.fed(i), feds.size(i)});
      raw.write(std::as_bytes(bytesOf(feds[i], event[bytes])));
    }
    if (!counts.connected()) return;
    const Counts::Row row = event.has(counts) ? event[counts][0] : Counts::Row{};
    writeWords(files_.back(), {row.nModules, row.nDigis, row.nClusters});
  }

  void endJob(Summary& summary) override {
    if (!summary.worthKeeping() || written_ == Addresses{}) return;
    for (OutputFile& file : files_) file.flush();
    for (OutputFile& file : std::span(files_).first(standalone::fileNames.size())) file.commit();
    for (OutputFile& file : std::span(files_).subspan(standalone::fileNames.size())) file.commit(summary);
  }

 private:
  using Addresses = std::array<const void*, 4>;

  static void writeWords(OutputFile& file, std::initializer_list<std::uint32_t> words) {
    file.write(std::as_bytes(std::span(words)));
  }

  void writeConditionsOnce(const Event& event) {
    const Addresses current = {&event[cabling], &event[gains], &event[geometry], &event[beamSpot]};
    if (written_ == current) return;
    if (written_ != Addresses{})
      throw std::runtime_error("the conditions change here, and a data set can hold only one set");
    const auto contents = standalone::encode(event[cabling], event[gains], event[geometry], event[beamSpot]);
    for (std::size_t i = 0; i < contents.size(); ++i) files_[i].write(contents[i]);
    written_ = current;
  }

  std::vector<OutputFile> files_;  // the conditions, the raw data, and perhaps the counts
  Addresses written_{};
};
PIXRECO_MODULE(DataSetWriter, "Writes raw data and their conditions as a pixeltrack-standalone data set");

}  // namespace pixreco
