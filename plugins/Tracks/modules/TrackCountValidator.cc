#include <fmt/format.h>

#include <cmath>

#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/framework/Module.h>
#include <pixreco/io/InputFile.h>

namespace pixreco {
namespace {

/// A file with a 32-bit count for each event.
class PublishedCounts {
 public:
  explicit PublishedCounts(const std::filesystem::path& path) : path_(path) {
    const InputFile input(path);
    const std::uint64_t rest = input.size() % sizeof(std::uint32_t);
    if (rest != 0) input.failAt(input.size() - rest, "the last count is cut short");
    counts_ = input.read<std::uint32_t>(0, input.size() / sizeof(std::uint32_t), "the counts");
  }

  /// Events count from 1.
  double of(std::uint64_t event) const {
    if (event == 0 || event > counts_.size())
      fail(fmt::format("it has counts for events 1 to {} only", counts_.size()));
    return counts_[event - 1];
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(fmt::format("{}: {}", path_.string(), cause));
  }

 private:
  std::filesystem::path path_;
  std::vector<std::uint32_t> counts_;
};

std::optional<PublishedCounts> readIfPresent(const JobInfo& job, const std::string& name) {
  const std::filesystem::path path = job.inputPath(name);
  if (!std::filesystem::exists(path)) return std::nullopt;
  return PublishedCounts(path);
}

}  // namespace

class TrackCountValidator : public Analyzer {
 public:
  Input<TrackCounts> counts{this, "counts", "The numbers of tuples, in triplet mode"};
  Input<Vertices> vertices{this, "vertices", "The vertices"};

  Parameter<std::string> tracksFile{this, "tracksFile", "tracks.bin",
                                    "The right numbers of tuples; unchecked if the data folder lacks it"};
  Parameter<std::string> verticesFile{this, "verticesFile", "vertices.bin", "The right numbers of vertices; likewise"};
  Parameter<double> tupleTolerance{this, "tupleTolerance", 0.012, "The tuples must differ by less than this share",
                                   between(0, 1)};
  Parameter<std::uint32_t> vertexTolerance{this, "vertexTolerance", 1, "The vertices may differ by this many"};

  State<std::uint64_t> validated{this};

  void beginJob(const JobInfo& job) override {
    expectedTuples_ = readIfPresent(job, *tracksFile);
    expectedVertices_ = readIfPresent(job, *verticesFile);
  }

  void analyze(const Event& event) const override {
    if (expectedTuples_) checkTuples(event);
    if (expectedVertices_) checkVertices(event);
    ++event[validated];
  }

  void endJob(Summary& summary) override {
    const auto events = static_cast<double>(validated.merged());
    summary.add("events whose tuples match", expectedTuples_ ? events : 0);
    summary.add("events whose vertices match", expectedVertices_ ? events : 0);
  }

 private:
  void checkTuples(const Event& event) const {
    if (!event.has(counts)) expectedTuples_->fail("there are no counts to compare with it");
    const double expected = expectedTuples_->of(event.id().event);
    const double found = event[counts].nTuples(0);
    if (found == expected || std::abs(found - expected) < *tupleTolerance * expected) return;
    expectedTuples_->fail(fmt::format("expected {} tuples, but found {}", expected, found));
  }

  void checkVertices(const Event& event) const {
    const double expected = expectedVertices_->of(event.id().event);
    const double found = event[vertices].rows();
    if (std::abs(found - expected) <= *vertexTolerance) return;
    expectedVertices_->fail(fmt::format("expected {} vertices, but found {}", expected, found));
  }

  std::optional<PublishedCounts> expectedTuples_;
  std::optional<PublishedCounts> expectedVertices_;
};
PIXRECO_MODULE(TrackCountValidator,
               "Fails the job unless each event's counts are close to those in tracks.bin and vertices.bin");

}  // namespace pixreco
