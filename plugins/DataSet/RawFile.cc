#include <algorithm>

#include <pixreco/framework/NumberedSource.h>
#include <pixreco/framework/detail/Cores.h>

#include "SkimmingReader.h"
#include "StreamingReader.h"

namespace pixreco {

class RawFile : public NumberedSource {
 public:
  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The event as it is in the file"};

  Parameter<std::vector<std::string>> file{
      this, "file", {"raw.bin"}, "Files or patterns, in the data folder; their events are numbered on from 1"};
  Parameter<bool> cycle{this, "cycle", false, "Hold the input in memory and repeat its events without end"};
  Parameter<std::optional<std::uint32_t>> readers{
      this, "readers", {}, "Threads that read ahead; by default 1 + threads/16, on a GPU up to 12", between(1, 64)};

  bool needsCores() const override { return false; }

  void beginJob(const JobInfo& job) override {
    threads_ = readers->value_or(defaultReaders(job));
    memory_ = job.hostMemory();
    files_.emplace(job.inputPaths(*file));
    if (*cycle) holdAllEvents();
  }

  void expect(const NeededEvents& needed) override {
    if (*cycle) return;
    skims_ = needed.step > 1;
    openNextFile();  // Reading ahead can begin before the first event is asked for.
  }

  std::optional<SourceEvent> next() override {
    while (!current_ || nextInCurrent_ == current_->events.size()) {
      current_ = *cycle ? nextHeldEvents() : readEvents();
      nextInCurrent_ = 0;
      if (!current_) return std::nullopt;
    }
    const RawEvents::Event& event = current_->events[nextInCurrent_];
    ++nextInCurrent_;
    ++number_;
    bytesGiven_ = event.offset + event.size;
    return SourceEvent{idOf(number_), event.size, std::shared_ptr<const void>(current_, &event)};
  }

  std::optional<double> progress() const override {
    if (*cycle) return std::nullopt;
    return files_->progress(bytesGiven_);
  }

  void produce(Event& event) const {
    const auto& raw = event.record<RawEvents::Event>();
    const View<FedFragments> table = event.make(fragments).resize(raw.fragments.size());
    for (std::uint32_t i = 0; i < table.rows(); ++i) table.set(i, raw.fragments[i]);
    if (raw.bytes != nullptr) {
      event.borrow(bytes, std::span(raw.bytes, raw.size));
    } else {
      raw.file->readInto(raw.offset, std::as_writable_bytes(event.make(bytes).resize(raw.size).byte()));
    }
  }

 private:
  /// Events that are adjacent in memory cross to the GPU in one copy, so blocks that are held for long are large.
  static constexpr std::size_t streamedBlockBytes = 4 << 20, heldBlockBytes = 64 << 20;

  /// One reader keeps about 16 threads of reconstruction busy. A GPU takes all that the host can give.
  static std::uint32_t defaultReaders(const JobInfo& job) {
    const bool feedsGpu = job.hostMemory() == Memory::Pinned;
    if (feedsGpu) return std::clamp(detail::usableCores() * 3 / 4, 1U, 12U);
    return 1 + job.threads() / 16;
  }

  /// Returns false if there is no further file.
  bool openNextFile() {
    const std::optional<std::filesystem::path> path = files_->next();
    if (!path) return false;
    reader_.reset();
    bytesGiven_ = 0;
    if (skims_) {
      reader_ = makeSkimmingReader(*path, threads_);
    } else {
      reader_ = makeStreamingReader(*path, memory_, *cycle ? heldBlockBytes : streamedBlockBytes, threads_);
    }
    return true;
  }

  /// Gives null at the end of the last file.
  std::shared_ptr<const RawEvents> readEvents() {
    std::shared_ptr<const RawEvents> events = reader_ ? reader_->next() : nullptr;
    while (!events && openNextFile()) events = reader_->next();
    return events;
  }

  /// An error is kept until the whole events before it have been given out.
  void holdAllEvents() {
    try {
      while (std::shared_ptr<const RawEvents> events = readEvents()) held_.push_back(std::move(events));
    } catch (const std::runtime_error&) {
      errorAfterHeld_ = std::current_exception();
    }
  }

  std::shared_ptr<const RawEvents> nextHeldEvents() {
    if (nextHeld_ == held_.size()) {
      if (errorAfterHeld_) std::rethrow_exception(errorAfterHeld_);
      nextHeld_ = 0;
      number_ = 0;
    }
    ++nextHeld_;
    return held_[nextHeld_ - 1];
  }

  std::optional<InputFiles> files_;
  Memory memory_ = Memory::Host;
  std::uint32_t threads_ = 1;
  bool skims_ = false;
  std::unique_ptr<RawReader> reader_;

  // With `cycle`, all events are read at the start.
  std::vector<std::shared_ptr<const RawEvents>> held_;
  std::exception_ptr errorAfterHeld_;
  std::size_t nextHeld_ = 0;

  std::shared_ptr<const RawEvents> current_;
  std::size_t nextInCurrent_ = 0;
  std::uint64_t number_ = 0, bytesGiven_ = 0;
};
PIXRECO_MODULE(RawFile, "Reads the raw.bin of a pixeltrack-standalone data set");

}  // namespace pixreco
