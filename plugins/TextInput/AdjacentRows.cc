#include <fmt/format.h>

#include <pixreco/framework/detail/Warning.h>

#include "EventBuilder.h"
#include "RepeatFinder.h"

namespace pixreco::input {
namespace {

class AdjacentRows final : public EventBuilder {
 public:
  explicit AdjacentRows(FileSeries& series) : series_(series), repeatsInFile_(series.format()) {
    if (series.files() > 1) repeatsInJob_.emplace(series.format());
  }

  bool readEvent(PixelBlock& block) override {
    if (!series_.hasRow()) return false;
    const std::uint64_t number = series_.event();
    if (series_.hasEventColumn()) checkIsNew(series_.row());
    block.add(series_.row());
    while (series_.nextInFile() && series_.event() == number) block.add(series_.row());
    block.endEvent(number);
    return true;
  }

 private:
  /// Within a file, a number that comes back means that an event is torn apart. Across files it may be right, since
  /// each file may count its own events from 1.
  void checkIsNew(const PixelRow& row) {
    if (row.file != file_) beginFile(*row.file);
    if (const std::optional<RepeatFinder::Place> first = repeatsInFile_.add(row.event)) {
      const char* where = file_->hdf5Table.empty() ? "on line" : "with record";
      file_->failAt(row.line, fmt::format("event {} comes back after other events; it began {} {}", row.event, where,
                                          first->line));
    }
    if (!repeatsInJob_) return;
    if (const std::optional<RepeatFinder::Place> first = repeatsInJob_->add(row.event)) {
      detail::warnOnce(
          fmt::format("{}: event {} is also at {}; events of different files stay apart, even if their numbers are the "
                      "same, unless source.planes joins them. Further repeats are not reported",
                      file_->placeOf(row.line), row.event, first->file->placeOf(first->line)));
      repeatsInJob_.reset();
    }
  }

  void beginFile(const PixelFile& file) {
    file_ = &file;
    repeatsInFile_ = RepeatFinder(series_.format());
    repeatsInFile_.beginFile(file);
    if (repeatsInJob_) repeatsInJob_->beginFile(file);
  }

  FileSeries& series_;
  const PixelFile* file_ = nullptr;
  RepeatFinder repeatsInFile_;
  std::optional<RepeatFinder> repeatsInJob_;  // Only with several files, and only until the first repeat.
};

}  // namespace

std::unique_ptr<EventBuilder> adjacentRows(FileSeries& series) { return std::make_unique<AdjacentRows>(series); }

}  // namespace pixreco::input
