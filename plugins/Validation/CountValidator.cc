#include <fmt/format.h>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/framework/Module.h>
#include <pixreco/io/InputFile.h>

namespace pixreco {

class CountValidator : public Analyzer {
 public:
  Input<Counts> counts{this, "counts", "The counts to check"};
  Parameter<std::string> file{this, "file", "digicluster.bin", "The right counts, in the data folder"};
  State<std::uint64_t> validated{this};

  void beginJob(const JobInfo& job) override {
    path_ = job.inputPath(*file);
    const InputFile input(path_);
    if (const std::uint64_t rest = input.size() % sizeof(Counts::Row); rest != 0)
      input.failAt(input.size() - rest, "the last record is cut short");
    expected_ = input.read<Counts::Row>(0, input.size() / sizeof(Counts::Row), "the counts");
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
