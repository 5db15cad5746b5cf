#include "OutputSeries.h"

#include <fmt/format.h>

#include "Replacement.h"
#include "base/OutputPaths.h"

namespace pixreco::detail {

namespace fs = std::filesystem;

namespace {

void claimAllParts(const OutputParts& parts, const JobInfo& job) {
  if (parts.rollsOver()) filesOf(job).claimParts(parts.path(), factsOf(job).owner);
  for (const fs::path& file : parts.filesOf(0)) filesOf(job).claim(file, factsOf(job).owner);
}

}  // namespace

OutputSeries::OutputSeries(const OutputParts& target, Provenance provenance, const Options& options, JobInfo job)
    : lock_(target.path()),
      target_(target),
      replacesOld_(replacesOldOutput(target, provenance, options)),
      parts_(replacesOld_ ? target.unfinished() : target),
      job_(std::move(job)),
      provenance_(std::move(provenance)) {
  claimAllParts(target_, job_);
  claimAllParts(parts_, job_);
  if (replacesOld_ || *options.resume) lock_.requireSoleWriter();
  if (replacesOld_) checkReplacement(target_, provenance_, filesOf(job_));

  // --force is for what is there now. It does not cover a file that another job makes while this one runs.
  JobFacts& facts = factsOf(job_);
  facts.force = replacesOld_ || (*options.resume && *options.force);
  facts.sparesOldFiles = false;

  if (*options.resume) resume(options);
  parts_.checkRemovableFrom(part_ + 1, filesOf(job_), facts.force);
  openPart();
}

std::uint64_t OutputSeries::partEnd() const {
  const Coverage& covers = provenance_.covers;
  return parts_.rollsOver() ? covers.first + covers.rollover * covers.shard.count : UINT64_MAX;
}

void OutputSeries::resume(const Options& options) {
  const OutputParts otherKind = parts_.withRollover(!parts_.rollsOver());
  if (!parts_.isClosed(0) && otherKind.isClosed(0))
    options.resume.fail(fmt::format("{} was written with another --rollover", otherKind.pathOf(0).string()));
  skipWholeParts();
  if (start() > options.endPosition())
    options.resume.fail(fmt::format("the job has done {} events already, more than it is now to do", start()));

  // Of a part with several files, some may have got their names just before a kill.
  const std::vector<fs::path> files = parts_.filesOf(part_);
  if (files.size() > 1 && !temporaryFilesOf(files.back()).empty()) remakesPart_ = true;
  parts_.removeTemporaryFiles(part_);
  target_.unfinished().removeTemporaryFiles(0);
}

void OutputSeries::skipWholeParts() {
  for (; parts_.isClosed(part_); ++part_) {
    StoredOutput stored(parts_.pathOf(part_));
    const Provenance found = Provenance::read(stored.metadata(), stored.path());
    checkSameJob(found, stored.path());
    closedParts_ = part_ + 1;
    lastIsComplete_ = found.covers.complete;
    if (!found.covers.end.resumable) {  // A module has failed, so this part is made again from its start.
      remakesPart_ = true;
      return;
    }

    done_ = found.covers.end;
    done_.finished = found.covers.end.finished && found.covers.complete;
    addHistograms(sumsAtStart_.histograms, histogramsOf(stored.metadata(), stored.path()));
    sumsAtStart_.state = withoutHistograms(stored.metadata().state);
    if (!found.covers.complete || done_.position < partEnd()) {  // The job goes on in this part.
      remakesPart_ = true;
      toCopy_.emplace(std::move(stored));
      return;
    }
    provenance_.covers.first = done_.position;
    inEarlierParts_ = sumsAtStart_.histograms;
  }
}

void OutputSeries::checkSameJob(const Provenance& found, const fs::path& path) const {
  const auto refuse = [&](const std::string& cause) {
    throw ConfigurationError(
        fmt::format("cannot resume from {}, which comes from another job: {}", path.string(), cause));
  };
  const Coverage& mine = provenance_.covers;
  if (found.covers.first != mine.first) refuse("it does not begin where the part before it ends");
  if (found.covers.rollover != mine.rollover) refuse(fmt::format("it has --rollover {}", found.covers.rollover));
  if (found.covers.shard != mine.shard) refuse("it is shard " + found.covers.shard.text());
  if (const auto difference = found.job.difference(provenance_.job)) refuse(*difference);
}

void OutputSeries::openPart() {
  JobInfo job = job_;
  if (remakesPart_) factsOf(job).force = true;
  remakesPart_ = false;
  writer_ = parts_.create(part_, job);
}

/// A stopped job's events are copied only now, so that a job with nothing to add leaves their file alone.
TableWriter& OutputSeries::writer() {
  if (toCopy_) {
    for (std::size_t event = 0; event < toCopy_->eventCount(); ++event) toCopy_->copyEvent(event, *writer_);
    toCopy_.reset();
  }
  return *writer_;
}

/// Whether closing the open part would add anything to what is on the disk.
bool OutputSeries::hasNews(Ending end, bool jobComplete) const {
  if (end.position != done_.position) return end.position > done_.position;
  if (end.finished && !done_.finished) return true;
  if (toCopy_) return jobComplete && !lastIsComplete_;
  return part_ == 0;
}

void OutputSeries::closePart(Ending end, bool jobComplete, const JobSums& sums) {
  if (!hasNews(end, jobComplete)) {
    toCopy_.reset();
    writer_.reset();
    return;
  }
  Coverage& covers = provenance_.covers;
  covers.end = end;
  covers.complete = jobComplete;
  const auto firstSkipped = std::ranges::lower_bound(sums.skipped, covers.first, {}, &SkippedEvent::position);
  const auto afterSkipped = std::ranges::lower_bound(sums.skipped, end.position, {}, &SkippedEvent::position);
  covers.skipped.assign(firstSkipped, afterSkipped);
  HistogramSet ofThisPart = sums.histograms;
  if (!ofThisPart.empty()) subtractHistograms(ofThisPart, inEarlierParts_);

  writer().close(provenance_.metadata(ofThisPart, sums.state));
  writer_.reset();
  done_ = end;
  closedParts_ = part_ + 1;
  lastIsComplete_ = jobComplete;

  // Another job's later parts would pass for this one's.
  if (mayHaveLaterParts_ && factsOf(job_).force) parts_.removeFrom(part_ + 1);
  mayHaveLaterParts_ = false;
}

void OutputSeries::rollOver(Ending end, const JobSums& sums) {
  closePart(end, true, sums);
  ++part_;
  provenance_.covers.first = end.position;
  inEarlierParts_ = sums.histograms;
  openPart();
}

void OutputSeries::close(Ending end, bool jobComplete, const JobSums& sums) {
  closePart(end, jobComplete, sums);
  if (!replacesOld_ || !jobComplete) return;
  checkReplacement(target_, provenance_, filesOf(job_));  // Hours may have passed since the first check.
  replaceOldOutput(target_, closedParts_, filesOf(job_));
  replacesOld_ = false;
  parts_ = target_;
}

StoredAt OutputSeries::storedAt() const {
  return {.path = parts_.pathOf(0),
          .parts = closedParts_,
          .complete = lastIsComplete_,
          .oldOutput = replacesOld_ ? target_.pathOf(0).string() : ""};
}

}  // namespace pixreco::detail
