#include <fmt/format.h>

#include <pixreco/framework/NumberedSource.h>
#include <pixreco/framework/detail/Warning.h>
#include <pixreco/io/InputFile.h>

#include "DigiTable.h"
#include "RepeatFinder.h"

namespace pixreco {

class DigiFile : public NumberedSource {
 public:
  Output<Pixels> pixels{this, "pixels", "The event's lines, in file order"};
  Parameter<std::vector<std::string>> file{
      this,
      "file",
      {"digis.csv"},
      "Files or patterns, in the data folder, with the columns event, module, row, col and adc"};
  Condition<Geometry> geometry{this};

  void beginJob(const JobInfo& job) override {
    const std::vector<std::filesystem::path> paths = job.inputPaths(*file);
    hasSeveralFiles_ = paths.size() > 1;
    if (hasSeveralFiles_) repeatsInJob_.emplace();
    files_.emplace(paths);
    if (!openFileWithRows()) table_->text().fail("the table has no rows");
  }

  std::optional<SourceEvent> next() override {
    if (table_->atEnd() && !openFileWithRows()) return std::nullopt;
    const DigiTable::EventRows rows = *table_->findEvent();
    checkIsNew(rows);
    const std::size_t lines = rows.end.line - rows.begin.line;
    return SourceEvent{idOf(rows.number), lines * sizeof(Pixels::Row), std::make_shared<Found>(Found{table_, rows})};
  }

  std::optional<double> progress() const override { return files_->progress(table_->text().bytesRead()); }

  void produce(Event& event) const {
    const auto& found = event.record<Found>();
    found.table->readPixels(found.rows, event[geometry].shapes().host(), event.make(pixels));
  }

 private:
  struct Found {
    std::shared_ptr<const DigiTable> table;
    DigiTable::EventRows rows;
  };

  /// Returns false if no further file has a row.
  bool openFileWithRows() {
    while (const std::optional<std::filesystem::path> path = files_->next()) {
      path_ = *path;
      table_ = std::make_shared<DigiTable>(path_);
      if (const std::optional<std::string> note = table_->text().ignoredColumnsNote()) detail::warnOnce(*note);
      if (table_->atEnd()) {
        if (hasSeveralFiles_) detail::warnOnce(fmt::format("{}: passing over a table without rows", path_.string()));
        continue;
      }
      repeatsInFile_ = RepeatFinder();
      repeatsInFile_.beginFile(path_);
      if (repeatsInJob_) repeatsInJob_->beginFile(path_);
      return true;
    }
    return false;
  }

  /// Within a file, a number that comes back means that an event is torn apart. Across files it may be right, since
  /// each file may count its own events from 1.
  void checkIsNew(const DigiTable::EventRows& event) {
    if (const std::optional<RepeatFinder::Place> first = repeatsInFile_.add(event.number)) {
      table_->text().failAt(event.begin.line, fmt::format("event {} comes back after other events; it began on line {}",
                                                          event.number, first->line));
    }
    if (!repeatsInJob_) return;
    if (const std::optional<RepeatFinder::Place> first = repeatsInJob_->add(event.number)) {
      detail::warnOnce(
          fmt::format("{}:{}: event {} is also at {}:{}; events of different files stay apart, even if their numbers "
                      "are the same. Further repeats are not reported",
                      path_.string(), event.begin.line, event.number, first->file.string(), first->line));
      repeatsInJob_.reset();
    }
  }

  std::optional<InputFiles> files_;
  bool hasSeveralFiles_ = false;
  std::filesystem::path path_;
  std::shared_ptr<DigiTable> table_;
  RepeatFinder repeatsInFile_;
  std::optional<RepeatFinder> repeatsInJob_;  // Only with several files, and only until the first repeat.
};
PIXRECO_MODULE(DigiFile, "Reads pixels from a CSV file");

}  // namespace pixreco
