#include "OutputSeries.h"

#include <fmt/format.h>

#include "base/JobFiles.h"
#include "base/OutputPaths.h"

namespace pixreco::detail {

namespace fs = std::filesystem;

OutputSeries::OutputSeries(const OutputFormat& format, fs::path path, std::vector<StoredTable> tables,
                           Provenance provenance, const Options& options, JobInfo job)
    : format_(format),
      path_(std::move(path)),
      tables_(std::move(tables)),
      provenance_(std::move(provenance)),
      job_(std::move(job)) {
  factsOf(job_).owner = "the output";
  factsOf(job_).sparesOldFiles = false;
  if (*options.rollover) filesOf(job_).claimParts(path_, factsOf(job_).owner);
  provenance_.shard = *options.shard;
  if (*options.rollover) span_ = **options.rollover * options.shard->count;
  provenance_.rollover = options.rollover->value_or(0);
  if (*options.resume) {
    if (const fs::path other = span_ ? path_ : partPath(path_, 0); !isClosed(pathOf(0)) && isClosed(other))
      options.resume.fail(fmt::format("{} was written with another --rollover", other.string()));
    skipWholeParts();
    removeLeftovers();
    if (start() > options.endPosition())
      options.resume.fail(fmt::format("the job has done {} events already, more than it is now to do", start()));
  }
  if (span_) removeLaterParts();
  openPart();
}

fs::path OutputSeries::pathOf(std::uint64_t part) const { return span_ ? partPath(path_, part) : path_; }

bool OutputSeries::isClosed(const fs::path& path) const { return fs::exists(format_.files(path, tables_).back()); }

void OutputSeries::skipWholeParts() {
  for (; isClosed(pathOf(part_)); ++part_) {
    StoredOutput stored(pathOf(part_));
    const Provenance found(stored.metadata(), stored.path());
    std::optional<std::string> difference = found.difference(provenance_);
    if (found.shard != provenance_.shard) difference = "it is shard " + found.shard.text();
    if (found.rollover != provenance_.rollover) difference = fmt::format("it has --rollover {}", found.rollover);
    if (found.first != provenance_.first) difference = "it does not begin where the part before it ends";
    if (difference) {
      throw ConfigurationError(
          fmt::format("cannot resume from {}, which comes from another job: {}", stored.path().string(), *difference));
    }
    replacesOwn_ = true;
    if (!found.end.resumable) break;  // a module failed, so this part is made again
    done_ = found.end;
    done_.finished = found.end.finished && found.complete;
    startState_ = stored.metadata().state;
    if (!found.complete || found.end.position < partEnd()) {
      unfinished_.emplace(std::move(stored));
      break;
    }
    provenance_.first = found.end.position;
    replacesOwn_ = false;
  }
}

void OutputSeries::removeLeftovers() {
  const std::vector<fs::path> files = format_.files(pathOf(part_), tables_);
  // Of several files, some may have got their names before the kill.
  if (files.size() > 1 && !temporaryFilesOf(files.back()).empty()) replacesOwn_ = true;
  for (const fs::path& file : files) {
    for (const fs::path& leftover : temporaryFilesOf(file)) fs::remove(leftover);
  }
}

/// Those of an earlier job would pass for this one's. What only has a part's name is left alone.
void OutputSeries::removeLaterParts() const {
  std::vector<fs::path> files, folders;
  for (const std::uint64_t part : existingParts(path_)) {
    if (part <= part_) continue;
    try {
      const StoredOutput stored(pathOf(part));
      if (Provenance(stored.metadata(), stored.path()).rollover == 0) continue;
      std::ranges::copy(format_.files(stored.path(), stored.tables()), std::back_inserter(files));
      if (!path_.has_filename()) folders.push_back(stored.path());
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  for (const fs::path& file : files) filesOf(job_).checkReplaceable(file, factsOf(job_).force);
  for (const fs::path& file : files) fs::remove(file);
  std::error_code notEmpty;
  for (const fs::path& folder : folders) fs::remove(folder, notEmpty);
}

void OutputSeries::openPart() {
  const JobInfo job = job_;
  if (std::exchange(replacesOwn_, false)) factsOf(job).force = true;
  writer_ = format_.create(pathOf(part_), tables_, job);
}

void OutputSeries::openNext() {
  ++part_;
  provenance_.first = done_.position;
  openPart();
}

void OutputSeries::copyUnfinished() {
  if (!unfinished_) return;
  for (std::size_t event = 0; event < unfinished_->events().size(); ++event) unfinished_->copyEvent(event, *writer_);
  unfinished_.reset();
}

void OutputSeries::write(const StoredEvent& event, std::span<const AnyTable> tables) {
  copyUnfinished();
  writer_->write(event, tables);
}

void OutputSeries::close(Ending end, bool jobComplete, const Totals& totals, std::string state) {
  if (!writer_) return;
  const bool hasNews = end.position != done_.position || (end.finished && !done_.finished) ||
                       (unfinished_ ? jobComplete && !unfinished_->metadata().complete : part_ == 0);
  if (!hasNews) {
    unfinished_.reset();
    return writer_.reset();
  }
  copyUnfinished();
  provenance_.end = done_ = end;
  provenance_.complete = jobComplete;
  provenance_.skipped = totals.skipped;
  std::erase_if(provenance_.skipped, [&](const SkippedEvent& event) {
    return event.position < provenance_.first || event.position >= end.position;
  });
  std::exchange(writer_, nullptr)->close(provenance_.metadata(std::move(state)));
}

}  // namespace pixreco::detail
