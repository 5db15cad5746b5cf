#include "JobOutput.h"

#include <fmt/format.h>

#include <pixreco/framework/detail/Warning.h>

#include "histogram/JobHistograms.h"

namespace pixreco::detail {

std::string nameOf(Shard shard) { return shard.count > 1 ? fmt::format("shard{}of{}", shard.index, shard.count) : ""; }

void JobOutput::open(Outputs& output, const JobIdentity& identity, Shard shard, const JobInfo& job) {
  JobInfo info = job;
  factsOf(info).owner = output.title();
  factsOf(info).shardName = nameOf(shard);
  // The user names the main output for each shard. No one can do that for the others, or for a rank's.
  const bool isNamedByUser = output.isMain() && shard == *options_.shard;
  const std::filesystem::path path =
      isNamedByUser ? std::filesystem::path(output.path()) : info.pathForShard(output.path());

  const auto& format = static_cast<const OutputFormat&>(*output.format()->module);
  const OutputParts parts(format, path, output.tables(), options_.rollover->has_value());
  Provenance provenance{identity.withOutput(output)};
  provenance.covers.shard = shard;
  provenance.covers.rollover = options_.rollover->value_or(0);
  outputs_.push_back({&output, std::make_unique<OutputSeries>(parts, std::move(provenance), options_, info)});
  output.firstPosition = outputs_.back().series->start();
}

void JobOutput::connectStreams() {
  for (OpenOutput& output : outputs_) {
    const auto prepare = [series = output.series.get()](const EventBlock& block) {
      return series->writer().prepareWrite(block);
    };
    output.queue = std::make_unique<WriteQueue>(output.module->title(), output.module->tables(), prepare, failure_,
                                                setup_.streams);
    output.module->queue = output.queue.get();
  }
}

void JobOutput::store(const Outputs& output, const StoredEvent& event, std::span<const AnyTable> tables) {
  const auto open = std::ranges::find(outputs_, &output, &OpenOutput::module);
  if (open == outputs_.end() || open->isBroken()) return;
  try {
    open->series->writer().write(event, tables);
  } catch (...) {
    open->hasFailed = true;
    throw;
  }
}

const OutputSeries* JobOutput::furthestBehind() const {
  if (outputs_.empty()) return nullptr;
  const auto startOf = [](const OpenOutput& output) { return output.series->start(); };
  return std::ranges::min_element(outputs_, {}, startOf)->series.get();
}

std::uint64_t JobOutput::start() const { return outputs_.empty() ? 0 : furthestBehind()->start(); }

JobSums JobOutput::sumsAtStart() const { return outputs_.empty() ? JobSums() : furthestBehind()->sumsAtStart(); }

std::uint64_t JobOutput::partEnd() const {
  std::uint64_t end = UINT64_MAX;
  for (const OpenOutput& output : outputs_) end = std::min(end, output.series->partEnd());
  return end;
}

/// Sums that include events beyond the ending are not stored. The ending is not resumable if a State cannot be saved.
JobSums JobOutput::sumsAt(Ending& ending, const Totals& totals) const {
  JobSums sums{.skipped = totals.skipped};
  if (ending.resumable) sums.histograms = collectHistograms(graph_);
  if (findUnsavable(graph_) != nullptr) ending.resumable = false;
  if (ending.resumable) sums.state = saveState(graph_, totals);
  return sums;
}

void JobOutput::rollOver(std::uint64_t position, const Totals& totals) {
  Ending ending{.position = position, .finished = false, .resumable = true};
  const JobSums sums = sumsAt(ending, totals);
  for (OpenOutput& output : outputs_) {
    if (position < output.series->partEnd()) continue;
    try {
      output.series->rollOver(ending, sums);
    } catch (...) {
      output.hasFailed = true;
      throw;
    }
  }
}

std::vector<StoredAt> JobOutput::close(Ending ending, const Totals& totals, bool worthKeeping) {
  const bool jobComplete = !failure_.message();
  std::vector<StoredAt> places;
  for (OpenOutput& output : outputs_) {
    try {
      if (worthKeeping && !output.isBroken()) {
        Ending storedEnding = ending;
        const JobSums sums = sumsAt(storedEnding, totals);
        output.series->close(storedEnding, jobComplete, sums);
      }
    } catch (...) {
      const std::string message =
          fmt::format("{} failed at the end of the job: {}", output.module->title(), currentError());
      // Only the first error is reported, but the user must also learn what became of the output.
      if (failure_.message()) warnOnce(message);
      failure_.recordEarlyEnd(message);
    }
    const StoredAt place = output.series->storedAt();
    if (place.parts > 0) places.push_back(place);
    output.module->queue = nullptr;
  }
  outputs_.clear();
  return places;
}

}  // namespace pixreco::detail
