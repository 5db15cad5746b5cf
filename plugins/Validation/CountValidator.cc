#include <fmt/core.h>

#include <fstream>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

class CountValidator : public Analyzer {
 public:
  Input<Counts> counts{this, "counts", "The counts to check"};
  Parameter<std::string> file{this, "file", "digicluster.bin", "The right counts, in the data folder"};
  State<std::uint64_t> validated{this};

  void beginJob(const JobInfo& job) override {
    path_ = job.inputPath(*file);
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
    if (error) fail("cannot read: " + error.message());
    if (bytes == 0) fail("the file is empty");
    if (const std::uintmax_t rest = bytes % sizeof(Counts::Row); rest != 0)
      fail(fmt::format("byte {}: the last record is cut short", bytes - rest));
    expected_.resize(bytes / sizeof(Counts::Row));
    std::ifstream stream(path_, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(expected_.data()), static_cast<std::streamsize>(bytes)))
      fail("cannot read");
  }

  void analyze(const Event& event) const override {
    const std::uint64_t index = event.id().event - 1;
    if (index >= expected_.size()) fail(fmt::format("it has counts for events 1 to {} only", expected_.size()));
    if (!event.has(counts)) fail("there are no counts to compare with it");
    const Counts::Row want = expected_[index], got = event[counts][0];
    if (got.nModules != want.nModules || got.nDigis != want.nDigis || got.nClusters != want.nClusters) {
      fail(fmt::format("expected {} modules, {} digis and {} clusters, but found {}, {} and {}", want.nModules,
                       want.nDigis, want.nClusters, got.nModules, got.nDigis, got.nClusters));
    }
    ++event[validated];
  }

  void endJob(Summary& summary) override { summary.add("events that match", static_cast<double>(validated.merged())); }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(fmt::format("{}: {}", path_.string(), cause));
  }

  std::filesystem::path path_;
  std::vector<Counts::Row> expected_;
};
PIXRECO_MODULE(CountValidator, "Fails the job unless each event's counts are those in digicluster.bin");

}  // namespace pixreco
