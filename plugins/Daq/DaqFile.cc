// An event's number is inside its payload, and next() must give it. Reading the payload there would hold up all
// streams. So the events are found ahead in groups, and each group's numbers are read on a thread of its own.
#include <fmt/format.h>

#include <deque>
#include <future>

#include <pixreco/framework/Source.h>
#include <pixreco/framework/detail/Warning.h>

#include "EventWalker.h"
#include "Payload.h"

namespace pixreco::daq {
namespace {

struct FoundEvent {
  std::shared_ptr<const InputFile> file;
  EventHeader header;
  std::uint64_t payloadOffset;
  std::uint64_t number;
  bool needsTcdsNumber;
  double progress;  // The share of the input up to the end of this event.
};

using EventGroup = std::vector<FoundEvent>;

/// Replaces the numbers of the events' headers by those of their TCDS fragments, as CMSSW does.
EventGroup withTcdsNumbers(EventGroup group) {
  std::vector<std::uint8_t> payload;
  for (FoundEvent& event : group) {
    if (!event.needsTcdsNumber) continue;
    try {
      payload.resize(event.header.payloadBytes);
      event.file->readInto(event.payloadOffset, std::as_writable_bytes(std::span(payload)));
      event.number = tcdsEventNumber(payload, findFragments(payload)).value_or(event.number);
    } catch (const std::runtime_error&) {
      continue;  // produce() finds the damage too, and reports it as a failure of this one event.
    }
  }
  return group;
}

/// CMSSW passes over an empty file too.
std::vector<std::filesystem::path> withoutEmptyFiles(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> kept;
  for (const std::filesystem::path& path : paths) {
    std::error_code unreadable;
    if (std::filesystem::file_size(path, unreadable) == 0) {
      detail::warnOnce(fmt::format("{}: passing over an empty file", path.string()));
    } else {
      kept.push_back(path);
    }
  }
  return kept;
}

class DaqFile : public Source {
 public:
  Output<FedFragments> fragments{this, "fragments", "Where each FED's fragment is"};
  Output<FedBytes> bytes{this, "bytes", "The event's payload"};
  Parameter<std::vector<std::string>> file{this, "file", {"*.raw"}, "Files or patterns, in the data folder"};
  Parameter<bool> useL1EventID{this, "useL1EventID", false,
                               "Take an event's number from its header even if it has a TCDS fragment"};

  void beginJob(const JobInfo& job) override { files_.emplace(withoutEmptyFiles(job.inputPaths(*file))); }

  void expect(const NeededEvents& needed) override { needed_ = needed; }

  std::optional<SourceEvent> next() override {
    if (!group_ || nextInGroup_ == group_->size()) {
      findGroupsAhead();
      if (ahead_.empty() && errorAhead_) std::rethrow_exception(errorAhead_);
      if (ahead_.empty()) return std::nullopt;
      group_ = std::make_shared<const EventGroup>(ahead_.front().get());
      ahead_.pop_front();
      nextInGroup_ = 0;
    }
    const FoundEvent& found = (*group_)[nextInGroup_];
    ++nextInGroup_;
    progress_ = found.progress;
    const EventId id{found.header.run, found.header.luminosityBlock, found.number};
    return SourceEvent{id, found.header.payloadBytes, std::shared_ptr<const void>(group_, &found)};
  }

  std::optional<double> progress() const override { return progress_; }

  void produce(Event& event) const {
    const auto& found = event.record<FoundEvent>();
    const std::span<std::uint8_t> payload = event.make(bytes).resize(found.header.payloadBytes).byte();
    found.file->readInto(found.payloadOffset, std::as_writable_bytes(payload));
    try {
      checkCrc(payload, found.header);
      const std::vector<FedFragments::Row> rows = findFragments(payload);
      if (!*useL1EventID && tcdsEventNumber(payload, rows).value_or(found.number) != found.number)
        throw DamagedPayload(0, "the event's number was not the same when it was read again");
      const View<FedFragments> table = event.make(fragments).resize(rows.size());
      for (std::uint32_t i = 0; i < table.rows(); ++i) table.set(i, rows[i]);
    } catch (const DamagedPayload& damage) {
      found.file->failAt(found.payloadOffset + damage.offset, damage.what());
    }
  }

 private:
  static constexpr std::size_t groupsAhead = 6, mostGroupEvents = 1024, mostGroupBytes = 8 << 20;

  static void checkCrc(Bytes payload, const EventHeader& header) {
    const std::uint32_t crc = crc32c(payload);
    if (crc == header.crc) return;
    throw DamagedPayload(0,
                         fmt::format("the payload's checksum is {:08x}, but its header says {:08x}", crc, header.crc));
  }

  /// An error is kept until the events before it have been given out.
  void findGroupsAhead() {
    while (ahead_.size() < groupsAhead && !errorAhead_ && !foundAll_) {
      EventGroup group;
      try {
        fillGroup(group);
      } catch (const std::runtime_error&) {
        errorAhead_ = std::current_exception();
      }
      if (!group.empty()) ahead_.push_back(std::async(std::launch::async, withTcdsNumbers, std::move(group)));
    }
  }

  /// A group ends with its file, so that few files are open at a time.
  void fillGroup(EventGroup& group) {
    if (!walker_) {
      const std::optional<std::filesystem::path> path = files_->next();
      foundAll_ = !path;
      if (foundAll_) return;
      walker_.emplace(*path);
    }
    const std::uint64_t start = walker_->bytesPassed();
    while (group.size() < mostGroupEvents && walker_->bytesPassed() - start < mostGroupBytes) {
      const std::optional<EventWalker::Event> event = walker_->next();
      if (!event) {
        walker_.reset();
        return;
      }
      group.push_back({.file = walker_->file(),
                       .header = event->header,
                       .payloadOffset = event->payloadOffset,
                       .number = event->header.event,
                       .needsTcdsNumber = !*useL1EventID && needed_.has(eventsFound_),
                       .progress = files_->progress(walker_->bytesPassed())});
      ++eventsFound_;
    }
  }

  std::optional<InputFiles> files_;
  NeededEvents needed_;

  // Finding events ahead.
  std::optional<EventWalker> walker_;
  std::uint64_t eventsFound_ = 0;
  bool foundAll_ = false;
  std::exception_ptr errorAhead_;
  std::deque<std::future<EventGroup>> ahead_;

  // Giving them out.
  std::shared_ptr<const EventGroup> group_;
  std::size_t nextInGroup_ = 0;
  double progress_ = 0;
};
PIXRECO_MODULE(DaqFile, "Reads CMS DAQ files, and verifies their checksums");

}  // namespace
}  // namespace pixreco::daq
