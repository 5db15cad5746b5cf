#include <fmt/format.h>

#include <deque>

#include <pixreco/framework/Source.h>

#include "Hdf5Reader.h"

namespace pixreco::hdf5 {

class Hdf5File : public Source {
 public:
  Parameter<std::vector<std::string>> file{this, "file", required, "Files or patterns, in the data folder"};

  void declareOutputs(const JobInfo& job) override {
    paths_ = job.inputPaths(*file);
    for (const StoredTable& table : tables_ = Hdf5Reader(paths_.front()).tables)
      outputs_.emplace_back(this, table.name().c_str(), "A stored table", table.info());
  }

  /// Looks into every file, so that a wrong one does not show only after hours.
  void beginJob(const JobInfo& job) override {
    for (const std::filesystem::path& path : paths_) {
      const Open open = openFile(path);
      events_ += open.reader->events.size();
      if (!open.reader->metadata.complete) job.noteIncomplete(path);
    }
  }

  std::optional<SourceEvent> next() override {
    while (!open_ || nextInFile_ == open_->reader->events.size()) {
      if (filesOpened_ == paths_.size()) return std::nullopt;
      open_ = std::make_shared<const Open>(openFile(paths_[filesOpened_++]));
      nextInFile_ = 0;
    }
    std::size_t bytes = 0;
    for (const auto& [output, table] : open_->wanted)
      bytes += open_->reader->rowsIn(nextInFile_, table) * tables_[output].info().rowBytes();
    ++eventsGiven_;
    const EventId id = open_->reader->events[nextInFile_].id;
    return SourceEvent{id, bytes, std::make_shared<Entry>(Entry{open_, nextInFile_++})};
  }

  std::optional<double> progress() const override {
    return static_cast<double>(eventsGiven_) / static_cast<double>(std::max<std::uint64_t>(events_, 1));
  }

  void produce(Event& event) const {
    const auto& [open, index] = event.record<Entry>();
    for (const auto& [output, table] : open->wanted) open->reader->read(index, table, event.make(outputs_[output]));
  }

 private:
  struct Open {
    std::unique_ptr<Hdf5Reader> reader;
    std::vector<std::pair<std::size_t, std::size_t>> wanted = {};  // an output, and its table in this file
  };
  struct Entry {
    std::shared_ptr<const Open> open;
    std::size_t index;
  };

  Open openFile(const std::filesystem::path& path) const {
    Open open{std::make_unique<Hdf5Reader>(path)};
    const std::vector<StoredTable>& stored = open.reader->tables;
    for (std::size_t output = 0; output < outputs_.size(); ++output) {
      if (!outputs_[output].consumed()) continue;
      const auto same = std::ranges::find(stored, tables_[output].name(), &StoredTable::name);
      if (same == stored.end() || !isSameTable(same->info(), tables_[output].info())) {
        throw std::runtime_error(fmt::format("{}: it has no table {} like that of {}", path.string(),
                                             tables_[output].name(), paths_.front().string()));
      }
      open.wanted.emplace_back(output, same - stored.begin());
    }
    return open;
  }

  std::vector<std::filesystem::path> paths_;
  std::vector<StoredTable> tables_;
  std::deque<Output<AnyTable>> outputs_;
  std::shared_ptr<const Open> open_;
  std::size_t filesOpened_ = 0, nextInFile_ = 0;
  std::uint64_t events_ = 0, eventsGiven_ = 0;
};
PIXRECO_MODULE(Hdf5File, "Reads pixreco's own HDF5 outputs, and has an output for each of their tables");

}  // namespace pixreco::hdf5
