#pragma once

#include "Provenance.h"
#include "StoredOutput.h"

namespace pixreco::detail {

/// A job's output: one, or with --rollover a series of parts, each with the analysers' state up to its end.
class OutputSeries {
 public:
  /// Opens the first part, or with --resume the first that is not whole.
  OutputSeries(const OutputFormat& format, std::filesystem::path path, std::vector<StoredTable> tables,
               Provenance provenance, const Options& options, JobInfo job);

  /// Where a resumed job goes on, and with which state.
  std::uint64_t start() const { return done_.position; }
  const std::string& startState() const { return startState_; }

  /// The position at which the open part is full.
  std::uint64_t partEnd() const { return span_ ? provenance_.first + *span_ : UINT64_MAX; }

  void write(const StoredEvent& event, std::span<const AnyTable> tables);
  /// Gives the open part its name. Without this it is dropped.
  void close(Ending end, bool jobComplete, const Totals& totals, std::string state);
  void openNext();

 private:
  std::filesystem::path pathOf(std::uint64_t part) const;
  bool isClosed(const std::filesystem::path& path) const;
  void skipWholeParts();
  void removeLeftovers();
  void removeLaterParts() const;
  void openPart();
  void copyUnfinished();

  const OutputFormat& format_;
  std::filesystem::path path_;
  std::vector<StoredTable> tables_;
  Provenance provenance_;  // of the open part
  JobInfo job_;
  std::optional<std::uint64_t> span_;  // positions in a part
  std::uint64_t part_ = 0;
  Ending done_;
  std::string startState_;
  std::optional<StoredOutput> unfinished_;  // the open part, as the earlier job left it
  bool replacesOwn_ = false;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace pixreco::detail
