#include <mutex>

#include "CsvFormat.h"
#include "CsvText.h"
#include "OutputFolder.h"

namespace pixreco::csv {
namespace {

/// The lines of some events: a text for each table, and then one for events.csv.
using Lines = std::vector<Text>;

void appendLines(Lines& lines, const StoredEvent& event, std::span<const AnyTable> tables) {
  for (std::size_t table = 0; table < tables.size(); ++table) appendRows(lines[table], event.id.event, tables[table]);
  appendEvent(lines.back(), event, tables);
}

class CsvWriter : public TableWriter {
 public:
  CsvWriter(const std::filesystem::path& folder, const std::vector<StoredTable>& tables, const JobInfo& job)
      : folder_(folder, job) {
    for (const StoredTable& table : tables) addLinesFile(pathOf(folder, table).filename(), headerOf(table));
    addLinesFile(eventsFile, eventsHeader(tables));
    histograms_ = &folder_.add(histogramsFile);
    state_ = &folder_.add(stateFile);
    provenance_ = &folder_.add(provenanceFile);
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    Lines lines = emptyLines();
    appendLines(lines, event, tables);
    writeLines(std::move(lines));
  }

  std::unique_ptr<WriteTask> prepareWrite(const EventBlock& block) override {
    return std::make_unique<LinesTask>(*this, block);
  }

  void close(const OutputMetadata& metadata) override {
    writeHistograms(metadata.histograms);
    state_->write(metadata.state);
    provenance_->write(metadata.provenance);
    folder_.commit();
  }

 private:
  class LinesTask : public WriteTask {
   public:
    LinesTask(CsvWriter& writer, const EventBlock& block) : writer_(writer), block_(block) {}

    void encode() override {
      lines_ = writer_.emptyLines();
      for (std::size_t event = 0; event < block_.events().size(); ++event)
        appendLines(lines_, block_.events()[event], block_.tablesOf(event));
    }

    void commit() override { writer_.writeLines(std::move(lines_)); }

   private:
    CsvWriter& writer_;
    const EventBlock& block_;
    Lines lines_;
  };

  void addLinesFile(const std::string& name, const std::string& header) {
    OutputFile& file = folder_.add(name);
    file.write(header);
    linesFiles_.push_back(&file);
  }

  Lines emptyLines() {
    const std::scoped_lock lock(spareMutex_);
    if (spare_.empty()) return Lines(linesFiles_.size());
    Lines lines = std::move(spare_.back());
    spare_.pop_back();
    return lines;
  }

  /// The texts are used again afterwards, since fresh memory is slow to touch.
  void writeLines(Lines lines) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      linesFiles_[i]->write({lines[i].data(), lines[i].size()});
      lines[i].clear();
    }
    const std::scoped_lock lock(spareMutex_);
    spare_.push_back(std::move(lines));
  }

  void writeHistograms(const std::vector<HistogramData>& histograms) {
    if (histograms.empty()) {
      folder_.drop(histogramsFile);
      return;
    }
    histograms_->write(histogramsHeader());
    for (const HistogramData& histogram : histograms) {
      Text text;
      appendCells(text, histogram);
      histograms_->write({text.data(), text.size()});
    }
  }

  OutputFolder folder_;
  std::vector<OutputFile*> linesFiles_;  // in the order of Lines
  OutputFile* histograms_ = nullptr;
  OutputFile* state_ = nullptr;
  OutputFile* provenance_ = nullptr;
  std::mutex spareMutex_;
  std::vector<Lines> spare_;
};

}  // namespace

std::unique_ptr<TableWriter> makeWriter(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                        const JobInfo& job) {
  return std::make_unique<CsvWriter>(folder, tables, job);
}

}  // namespace pixreco::csv
