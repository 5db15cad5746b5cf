#include <fmt/format.h>
#include <sys/resource.h>

#include <deque>
#include <memory>

#include "CommandLine.h"
#include "MergeInputs.h"
#include "base/JobFiles.h"
#include "config/Options.h"
#include "graph/PassCounts.h"
#include "storage/StoredOutput.h"

namespace pixreco::command {
namespace {

/// The sums of all parts that have been read.
struct MergedSums {
  void add(const detail::StoredOutput& part, bool isLastOfShard) {
    // A part has the histograms of its own events, but the States of all events of its shard up to its end.
    const detail::HistogramSet ofPart = detail::histogramsOf(part.metadata(), part.path());
    if (ofPart.empty()) someLackHistograms = true;
    detail::addHistograms(histograms, ofPart);
    if (!isLastOfShard) return;
    states.emplace_back(detail::withoutHistograms(part.metadata().state));

    const std::vector<detail::PassCount> ofShard = detail::passCountsIn(states.back(), part.path());
    if (ofShard.empty()) someLackPassCounts = true;
    detail::addPassCounts(passCounts, ofShard);
  }

  detail::HistogramSet histograms;
  bool someLackHistograms = false;
  std::vector<std::string> states;
  std::vector<detail::PassCount> passCounts;
  bool someLackPassCounts = false;
};

/// Goes through a shard's events, with one part open at a time.
class ShardReader {
 public:
  ShardReader(const MergeInputs::Shard& parts, MergedSums& sums) : parts_(parts), sums_(sums) {}

  /// The position of the next event, if there is one.
  std::optional<std::uint64_t> nextPosition() {
    while (!open_ || nextEvent_ == open_->eventCount()) {
      open_.reset();
      if (nextPart_ == parts_.size()) return std::nullopt;
      open_ = std::make_unique<detail::StoredOutput>(parts_[nextPart_].path);
      ++nextPart_;
      nextEvent_ = 0;
      sums_.add(*open_, nextPart_ == parts_.size());
    }
    return open_->event(nextEvent_).position;
  }

  void copyNextEvent(TableWriter& writer) {
    open_->copyEvent(nextEvent_, writer);
    ++nextEvent_;
  }

 private:
  const MergeInputs::Shard& parts_;
  MergedSums& sums_;
  std::unique_ptr<detail::StoredOutput> open_;
  std::size_t nextPart_ = 0;
  std::size_t nextEvent_ = 0;
};

/// Every shard has files open at once.
void allowMoreOpenFiles() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// Copies the events of all shards in the order of their positions. Returns their number.
std::uint64_t copyEvents(const MergeInputs& inputs, TableWriter& writer, MergedSums& sums) {
  allowMoreOpenFiles();
  std::deque<ShardReader> readers;
  std::multimap<std::uint64_t, ShardReader*> byNextPosition;
  const auto enqueue = [&](ShardReader& reader) {
    if (const auto position = reader.nextPosition()) byNextPosition.emplace(*position, &reader);
  };
  for (const MergeInputs::Shard& shard : inputs.shards) {
    readers.emplace_back(shard, sums);
    enqueue(readers.back());
  }
  std::uint64_t events = 0;
  while (!byNextPosition.empty()) {
    ShardReader& reader = *byNextPosition.begin()->second;
    byNextPosition.erase(byNextPosition.begin());
    reader.copyNextEvent(writer);
    ++events;
    enqueue(reader);
  }
  return events;
}

OutputMetadata mergedMetadata(const MergeInputs& inputs, MergedSums sums) {
  detail::Provenance whole{inputs.job};
  detail::Coverage& covers = whole.covers;
  covers.end = inputs.shards.front().back().covers.end;
  covers.complete = true;
  for (const MergeInputs::Shard& shard : inputs.shards) {
    if (!shard.back().covers.end.resumable) covers.end.resumable = false;
    for (const MergeInputs::Part& part : shard)
      covers.skipped.insert(covers.skipped.end(), part.covers.skipped.begin(), part.covers.skipped.end());
  }
  std::ranges::sort(covers.skipped, {}, &detail::SkippedEvent::position);

  if (sums.someLackHistograms && !sums.histograms.empty()) {
    fmt::print("Note: only some of the inputs have histograms, so the result has none.\n");
    sums.histograms.clear();
  }
  // Saved states, joined, stand for their sum. Sorting makes the bytes the same however the parts were cut.
  std::ranges::sort(sums.states);
  std::string state;
  for (const std::string& ofShard : sums.states) state += ofShard;
  return whole.metadata(sums.histograms, state);
}

std::unique_ptr<Module> configuredFormat(const std::string& path, const std::vector<std::string>& assignments) {
  std::unique_ptr<Module> format = detail::formatFor(path).create();
  detail::Configuration settings("outputs: {}", "merge");
  for (const std::string& assignment : assignments) settings.set(assignment);
  settings.root().allowOnly({"outputs"});
  detail::configureAll(*format, settings.section("outputs"));
  return format;
}

/// Keeps the output from replacing any file of an input.
void protectInputs(std::span<const std::string> paths, const JobInfo& job) {
  namespace fs = std::filesystem;
  std::vector<fs::path>& inputs = detail::filesOf(job).inputs;
  for (const std::string& path : paths) {
    inputs.emplace_back(path);
    if (fs::is_directory(path)) inputs.insert(inputs.end(), fs::directory_iterator(path), fs::directory_iterator());
  }
}

}  // namespace

int merge(const Arguments& arguments) {
  CommandLine line(
      "merge OUT IN... [flags]\n\n"
      "Joins the outputs of all shards of a job, with all their parts, in input order. They may be\n"
      "given in any order and format, so one alone is converted to the format of OUT.",
      -1);
  line.addSwitch("force", "Replace OUT if it exists");
  line.addRepeated("set", "outputs.KEY=VALUE", "Set a parameter of OUT's format, such as outputs.compression=4");
  if (!line.parse(arguments)) return 0;
  const std::vector<std::string> paths = line.arguments();
  if (paths.size() < 2) throw ConfigurationError("name the output and then the inputs; --help shows how");
  const std::string outputPath = detail::withDefaultSuffix(paths.front());
  const std::span<const std::string> inputPaths = std::span(paths).subspan(1);
  const bool forced = line.value("force").has_value();

  detail::loadPlugins();
  const std::unique_ptr<Module> format = configuredFormat(outputPath, line.values("set"));
  if (!forced && !outputPath.ends_with('/') && std::filesystem::exists(outputPath)) {
    throw ConfigurationError(
        fmt::format("{}: the file exists, and the first argument is the output; --force replaces it", outputPath));
  }
  const MergeInputs inputs = MergeInputs::read(inputPaths);
  JobInfo job{};
  factsOf(job).force = forced;
  protectInputs(inputPaths, job);

  const auto writer = static_cast<const OutputFormat&>(*format).create(outputPath, inputs.tables, job);
  MergedSums sums;
  const std::uint64_t events = copyEvents(inputs, *writer, sums);
  const std::string passCountsTable = sums.someLackPassCounts ? "" : detail::passCountsText(sums.passCounts);
  writer->close(mergedMetadata(inputs, std::move(sums)));
  fmt::print("{}: {} events from {} outputs\n{}", outputPath, events, inputPaths.size(), passCountsTable);
  return 0;
}

}  // namespace pixreco::command
