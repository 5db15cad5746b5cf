#include <pixreco/framework/NumberedSource.h>

#include "RawReader.h"

namespace pixreco {

class RawFile : public NumberedSource {
 public:
  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The event as it is in the file"};

  Parameter<std::vector<std::string>> file{
      this, "file", {"raw.bin"}, "Files or patterns, in the data folder; their events are numbered on from 1"};
  Parameter<bool> cycle{this, "cycle", false, "Hold the input in memory and repeat its events without end"};
  Parameter<std::optional<std::uint32_t>> readers{
      this, "readers", {}, "Threads that read ahead; by default 1, or up to 12 for a GPU", between(1, 64)};

  void beginJob(const JobInfo& job) override {
    const bool feedsGpu = job.hostMemory() == Memory::Pinned;
    threads_ = readers->value_or(feedsGpu ? std::clamp(std::thread::hardware_concurrency() * 3 / 4, 1U, 12U)
                                          : 1 + job.threads() / 16);
    memory_ = job.hostMemory();
    files_.emplace(job.inputPaths(*file));
    openNextFile();
    if (!*cycle) return;
    try {
      while (auto block = readBlock()) held_.push_back(std::move(block));
    } catch (const std::runtime_error&) {
      return;  // next() meets the error again, after the whole events
    }
  }

  std::optional<SourceEvent> next() override {
    while (!block_ || nextInBlock_ == block_->events.size()) {
      block_ = nextBlock();
      nextInBlock_ = 0;
      if (!block_) return std::nullopt;
    }
    const RawReader::Event& event = block_->events[nextInBlock_++];
    bytesGiven_ += event.bytes.size();
    return SourceEvent{idOf(++number_), event.bytes.size(), {block_, &event}};
  }

  std::optional<double> progress() const override {
    return *cycle ? std::nullopt : std::optional(files_->progress(bytesGiven_));
  }

  void produce(Event& event) const {
    const auto& raw = event.record<RawReader::Event>();
    const View<FedFragments> table = event.make(fragments).resize(raw.fragments.size());
    for (std::uint32_t i = 0; i < table.rows(); ++i) table.set(i, raw.fragments[i]);
    event.borrow(bytes, raw.bytes);
  }

 private:
  bool openNextFile() {
    const auto path = files_->next();
    if (!path) return false;
    // Events that are adjacent in memory cross to the GPU in one copy, so held blocks are large.
    reader_ = std::make_unique<RawReader>(*path, memory_, *cycle ? 64 << 20 : 4 << 20, threads_);
    bytesGiven_ = 0;
    return true;
  }

  std::shared_ptr<const RawReader::Block> readBlock() {
    auto block = reader_->next();
    while (!block && openNextFile()) block = reader_->next();
    return block;
  }

  std::shared_ptr<const RawReader::Block> nextBlock() {
    if (nextHeld_ == held_.size()) {
      auto block = readBlock();
      if (block || held_.empty()) return block;
      nextHeld_ = number_ = 0;
    }
    return held_[nextHeld_++];
  }

  std::optional<InputFiles> files_;
  Memory memory_ = Memory::Host;
  std::uint32_t threads_ = 1;
  std::unique_ptr<RawReader> reader_;
  std::vector<std::shared_ptr<const RawReader::Block>> held_;
  std::shared_ptr<const RawReader::Block> block_;
  std::size_t nextHeld_ = 0, nextInBlock_ = 0;
  std::uint64_t number_ = 0, bytesGiven_ = 0;
};
PIXRECO_MODULE(RawFile, "Reads the raw.bin of a pixeltrack-standalone data set");

}  // namespace pixreco
