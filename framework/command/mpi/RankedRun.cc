#include "RankedRun.h"

#include <fmt/format.h>

#include <deque>
#include <future>

#include "../Console.h"
#include "../Signals.h"
#include "Launcher.h"
#include "Outbox.h"
#include "RankReport.h"
#include "RankStart.h"

namespace pixreco::command {
namespace {

/// What a rank has for the first.
struct Parcel {
  void serialize(Archive& archive) { archive(events, report); }

  std::vector<PackedEvent> events;
  std::vector<RankReport> report;  ///< A rank's last parcel has one, and the others have none.
};

/// What the first rank has received from one rank, and has not yet stored.
struct Inbox {
  /// Whether it is not yet known what comes next from this rank.
  bool isSilent() const { return events.empty() && !report; }
  std::uint64_t nextPosition() const { return events.empty() ? UINT64_MAX : events.front().event.position; }

  std::deque<PackedEvent> events;
  std::optional<RankReport> report;
};

/// One rank's share of a job. The events are processed on other threads, while this one talks to the other ranks and,
/// on the first rank, stores their events.
class RankedRun {
 public:
  explicit RankedRun(Ranks& ranks) : ranks_(ranks), inboxes_(ranks.count) {}

  int run(const CommandLine& line) {
    const int status = agreeToStart(ranks_, start(line));
    if (status != 0) return status;
    processing_ = std::async(std::launch::async, [this] { return process(); });
    talkUntilAllAreDone();
    if (!isFirst()) return ranks_.fromFirst(0);

    detail::Outcome outcome = inboxes_[0].report->outcome;
    for (int rank = 1; rank < ranks_.count; ++rank) inboxes_[rank].report->addTo(*job_, outcome, rank);
    job_->finish(outcome);
    return ranks_.fromFirst(console_->conclude(outcome));
  }

 private:
  bool isFirst() const { return ranks_.index == 0; }

  RankStart start(const CommandLine& line) {
    detail::Embedding embedding;
    embedding.rank.share = {static_cast<std::uint64_t>(ranks_.index), static_cast<std::uint64_t>(ranks_.count)};
    embedding.rank.onItsMachine = ranks_.indexOnMachine;
    embedding.toFirstRank = [this](std::size_t output, const Event& event, std::span<const AnyTable> tables) {
      outbox_.add(PackedEvent::of(output, event, tables));
    };
    try {
      job_.emplace(line.configuration(), std::move(embedding));
      if (isFirst()) console_.emplace(*job_);
      for (const std::shared_ptr<detail::Outputs>& output : job_->outputs()) {
        storage_.emplace_back();
        for (const StoredTable& table : output->tables()) storage_.back().emplace_back(table.info());
      }
      return RankStart::of(*job_);
    } catch (...) {
      return RankStart::ofCurrentError();
    }
  }

  detail::Outcome process() {
    if (isFirst()) return console_->process([this] { return !stopping_; });
    return job_->process([this](const detail::Progress&) { return !stopping_; });
  }

  void talkUntilAllAreDone() {
    bool busy = true;
    while (true) {
      const Ranks::Votes all = ranks_.vote({busy, interrupted(), job_->failure().position()});
      if (!all.busy) return;
      if (all.interrupted) stopping_ = true;
      if (all.failedAt != UINT64_MAX) followFailure(all.failedAt);
      busy = isFirst() ? gather() : send();
      std::this_thread::sleep_for(Ranks::pause);
    }
  }

  /// With a shared output each rank goes on up to the event that failed, as one process would. With an output of its
  /// own it stops as after a signal, so that it can be resumed where it is.
  void followFailure(std::uint64_t position) {
    if (*job_->options().outputPerRank) {
      stopping_ = true;
    } else {
      job_->failure().expect(position);
    }
  }

  Parcel ownParcel() {
    Parcel parcel;
    const bool hasEnded = processing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (hasEnded) parcel.report.push_back(RankReport::of(*job_, processing_.get()));
    parcel.events = outbox_.takeAll();
    return parcel;
  }

  /// Returns whether there is more to do.
  bool send() {
    if (ranks_.isSending()) return true;
    const bool reportIsSent = !processing_.valid();
    if (reportIsSent) return false;
    const Parcel parcel = ownParcel();
    if (!parcel.events.empty() || !parcel.report.empty()) ranks_.sendToFirst(Archive::save(parcel));
    return true;
  }

  /// It is empty if the rank has sent nothing new.
  Parcel parcelFrom(int rank) {
    if (rank == 0) return ownParcel();
    const std::optional<std::string> bytes = ranks_.receive(rank);
    if (!bytes) return {};
    std::string_view unread = *bytes;
    return Archive::load<Parcel>(unread);
  }

  /// Stores events for as long as every rank has either shown its next one or ended. Returns whether there is more.
  bool gather() {
    for (int rank = 0; rank < ranks_.count; ++rank) {
      Inbox& inbox = inboxes_[rank];
      if (!inbox.isSilent()) continue;
      Parcel parcel = parcelFrom(rank);
      std::ranges::move(parcel.events, std::back_inserter(inbox.events));
      if (!parcel.report.empty()) inbox.report = parcel.report.front();
    }
    while (std::ranges::none_of(inboxes_, &Inbox::isSilent)) {
      std::deque<PackedEvent>& earliest = std::ranges::min_element(inboxes_, {}, &Inbox::nextPosition)->events;
      if (earliest.empty()) return false;
      store(earliest.front());
      earliest.pop_front();
    }
    return true;
  }

  void store(const PackedEvent& packed) {
    const std::uint64_t position = packed.event.position;
    const auto endedEarlier = [&](const Inbox& inbox) {
      return inbox.report && inbox.report->ending.position <= position;
    };
    if (std::ranges::any_of(inboxes_, endedEarlier)) return;  // The output would have a gap before this event.
    try {
      job_->store(packed.output, packed.event, packed.unpack(storage_.at(packed.output)));
    } catch (...) {
      job_->failure().record(position, detail::currentError());
    }
  }

  Ranks& ranks_;
  Outbox outbox_;
  std::optional<detail::Job> job_;
  std::atomic<bool> stopping_ = false;

  // Only the first rank uses these.
  std::optional<Console> console_;
  std::vector<Inbox> inboxes_;
  std::deque<std::vector<detail::HostStorage>> storage_;  // by output and table

  std::future<detail::Outcome> processing_;
};

}  // namespace

int runOnRanks(const CommandLine& line) {
  const std::unique_ptr<Ranks> ranks = joinRanks();
  RankedRun rankedRun(*ranks);
  try {
    return rankedRun.run(line);
  } catch (...) {
    // The other ranks may be waiting for this one, so they are ended too.
    tellUser(fmt::format("error: rank {}: {}", ranks->index, detail::currentError()));
    ranks->abort(failed);
    return failed;
  }
}

}  // namespace pixreco::command
