#include <fmt/format.h>

#include <optional>
#include <span>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/framework/Module.h>
#include <pixreco/io/InputFile.h>

namespace pixreco {

class CountValidator : public Analyzer {
 public:
  Input<Counts> counts{this, "counts", "The counts to check"};
  Parameter<std::string> file{this, "file", "digicluster.bin", "The right counts, in the data folder"};
  State<std::uint64_t> validated{this};

  bool needsCores() const override { return false; }

  void beginJob(const JobInfo& job) override {
    input_.emplace(job.inputPath(*file));
    const std::uint64_t extraBytes = input_->size() % recordBytes;
    if (extraBytes != 0) input_->failAt(input_->size() - extraBytes, "the last record is cut short");
  }

  void analyze(const Event& event) const override {
    const Counts::Row expected = expectedFor(event.id().event);
    const View<const Counts> table = event[counts];
    if (table.rows() == 0) input_->fail("there are no counts to compare with it");
    if (table.rows() > 1) input_->fail(fmt::format("there are {} rows of counts to compare with it", table.rows()));

    const Counts::Row found = table[0];
    if (found.nModules != expected.nModules || found.nDigis != expected.nDigis ||
        found.nClusters != expected.nClusters) {
      input_->fail(fmt::format("expected {} modules, {} digis and {} clusters, but found {}, {} and {}",
                               expected.nModules, expected.nDigis, expected.nClusters, found.nModules, found.nDigis,
                               found.nClusters));
    }
    ++event[validated];
  }

  void endJob(Summary& summary) override { summary.add("events that match", static_cast<double>(validated.merged())); }

 private:
  /// The file has a record for each event, beginning with event 1. A record is laid out as a row of Counts.
  static constexpr std::size_t recordBytes = sizeof(Counts::Row);

  Counts::Row expectedFor(std::uint64_t event) const {
    const std::uint64_t records = input_->size() / recordBytes;
    if (event < 1 || event > records) input_->fail(fmt::format("it has counts for events 1 to {} only", records));
    Counts::Row record;
    input_->readInto((event - 1) * recordBytes, std::as_writable_bytes(std::span(&record, 1)));
    return record;
  }

  std::optional<InputFile> input_;
};
PIXRECO_MODULE(CountValidator, "Fails the job unless each event's counts are those in digicluster.bin");

}  // namespace pixreco
