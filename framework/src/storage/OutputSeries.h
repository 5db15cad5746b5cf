#pragma once

#include "OutputLock.h"
#include "OutputParts.h"
#include "StoredOutput.h"

namespace pixreco::detail {

/// What the analysers and the framework have added up over all events so far.
struct JobSums {
  std::vector<SkippedEvent> skipped;
  HistogramSet histograms;
  std::string state;  ///< as saveState gives it
};

/// Where an output is at the end of a job.
struct StoredAt {
  void serialize(Archive& archive) { archive(path, parts, complete, oldOutput); }

  std::string path;         ///< of the first part
  std::uint64_t parts = 0;  ///< It is 0 if nothing is there.
  bool complete = false;
  std::string oldOutput = {};  ///< the one that it has not replaced, if any
};

/// Writes one of a job's outputs. With --rollover that is a series of parts, each with the sums up to its end.
class OutputSeries {
 public:
  /// Opens the first part, or with --resume the first that is not whole.
  OutputSeries(const OutputParts& target, Provenance provenance, const Options& options, JobInfo job);

  /// The position at which a resumed job goes on. The output must not be given the events before it.
  std::uint64_t start() const { return done_.position; }
  /// The histograms and the state at that position.
  const JobSums& sumsAtStart() const { return sumsAtStart_; }

  /// The position at which the open part is full.
  std::uint64_t partEnd() const;

  /// The writer of the open part.
  TableWriter& writer();

  /// Closes the part that is full, and opens the next.
  void rollOver(Ending end, const JobSums& sums);
  /// Closes the last part, and replaces an old output if the job is complete. Without this the open part is dropped.
  void close(Ending end, bool jobComplete, const JobSums& sums);

  StoredAt storedAt() const;

 private:
  void resume(const Options& options);
  void skipWholeParts();
  void checkSameJob(const Provenance& found, const std::filesystem::path& path) const;
  void openPart();
  bool hasNews(Ending end, bool jobComplete) const;
  void closePart(Ending end, bool jobComplete, const JobSums& sums);

  OutputLock lock_;
  OutputParts target_;
  bool replacesOld_;
  OutputParts parts_;  // the target, or its unfinished place while an old output is there
  JobInfo job_;

  std::uint64_t part_ = 0;  // the number of the open part
  Provenance provenance_;   // of the open part
  std::unique_ptr<TableWriter> writer_;
  std::optional<StoredOutput> toCopy_;  // the open part as a stopped job left it, until its events are copied
  bool remakesPart_ = false;            // The open part takes the place of one that this job began earlier.
  bool mayHaveLaterParts_ = true;       // They would be left from another job.

  // These describe what is on the disk.
  Ending done_;
  std::uint64_t closedParts_ = 0;
  bool lastIsComplete_ = false;
  HistogramSet inEarlierParts_;
  JobSums sumsAtStart_;
};

}  // namespace pixreco::detail
