#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include <pixreco/framework/Source.h>

#include "Hdf5Reader.h"

namespace pixreco::hdf5 {

class Hdf5File : public Source {
 public:
  Parameter<std::vector<std::string>> file{this, "file", required, "Files or patterns, in the data folder"};

  void declareOutputs(const JobInfo& job) override {
    paths_ = job.inputPaths(*file);
    tables_ = Hdf5Reader(paths_.front()).tables;
    for (const StoredTable& table : tables_)
      outputs_.emplace_back(this, table.name().c_str(), "A stored table", table.info());
  }

  /// Looks into every file, so that a wrong one does not show only after hours.
  void beginJob(const JobInfo& job) override {
    for (const std::filesystem::path& path : paths_) {
      const OpenInput input = openInput(path);
      eventsInAll_ += input.reader->countEvents();
      if (!input.reader->metadata.complete) job.noteIncomplete(path);
    }
  }

  std::optional<SourceEvent> next() override {
    while (!input_ || nextInFile_ == input_->reader->countEvents()) {
      if (filesOpened_ == paths_.size()) return std::nullopt;
      input_ = std::make_shared<const OpenInput>(openInput(paths_[filesOpened_]));
      ++filesOpened_;
      nextInFile_ = 0;
    }
    const std::size_t index = nextInFile_;
    ++nextInFile_;
    ++eventsGiven_;

    std::size_t bytes = 0;
    for (const auto& [output, table] : input_->wanted)
      bytes += input_->reader->rowsIn(index, table) * tables_[output].info().rowBytes();
    return SourceEvent{input_->reader->eventAt(index).id, bytes, std::make_shared<Entry>(Entry{input_, index})};
  }

  std::optional<double> progress() const override {
    return static_cast<double>(eventsGiven_) / static_cast<double>(std::max<std::uint64_t>(eventsInAll_, 1));
  }

  void produce(Event& event) const {
    const auto& [input, index] = event.record<Entry>();
    for (const auto& [output, table] : input->wanted) input->reader->read(index, table, event.make(outputs_[output]));
  }

 private:
  /// One of the module's outputs that the job uses, and the index of its table in a file.
  struct WantedTable {
    std::size_t output, table;
  };
  struct OpenInput {
    std::unique_ptr<Hdf5Reader> reader;
    std::vector<WantedTable> wanted = {};
  };
  /// An event keeps its file open until it has been read.
  struct Entry {
    std::shared_ptr<const OpenInput> input;
    std::size_t index;
  };

  OpenInput openInput(const std::filesystem::path& path) const {
    OpenInput input{std::make_unique<Hdf5Reader>(path)};
    const std::vector<StoredTable>& stored = input.reader->tables;
    for (std::size_t output = 0; output < outputs_.size(); ++output) {
      if (!outputs_[output].consumed()) continue;
      const auto same = std::ranges::find(stored, tables_[output].name(), &StoredTable::name);
      if (same == stored.end() || !isSameTable(same->info(), tables_[output].info())) {
        throw std::runtime_error(fmt::format("{}: it has no table {} like that of {}", path.string(),
                                             tables_[output].name(), paths_.front().string()));
      }
      input.wanted.push_back({output, static_cast<std::size_t>(same - stored.begin())});
    }
    return input;
  }

  std::vector<std::filesystem::path> paths_;
  std::vector<StoredTable> tables_;
  std::deque<Output<AnyTable>> outputs_;
  std::shared_ptr<const OpenInput> input_;
  std::size_t filesOpened_ = 0;
  std::size_t nextInFile_ = 0;
  std::uint64_t eventsInAll_ = 0;
  std::uint64_t eventsGiven_ = 0;
};
PIXRECO_MODULE(Hdf5File, "Reads pixreco's own HDF5 outputs, and has an output for each of their tables");

}  // namespace pixreco::hdf5
