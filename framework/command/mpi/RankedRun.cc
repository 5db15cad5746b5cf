#include "RankedRun.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <deque>
#include <future>

#include "../Console.h"
#include "Outbox.h"
#include "RankReport.h"
#include "Ranks.h"
#include "base/Installation.h"

namespace pixreco::command {
namespace {

constexpr std::chrono::milliseconds pause(1);

template <class T>
T unpacked(std::string_view bytes) {
  return Archive::load<T>(bytes);
}

std::unique_ptr<Ranks> joinRanks() {
  const std::filesystem::path library = detail::pluginFolder() / "mpi/Ranks.so";
  if (!exists(library))
    throw ConfigurationError("this pixreco was built without MPI; install Open MPI's headers and build it again");
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);  // Open MPI's own plugins need its symbols
  if (handle == nullptr) throw std::runtime_error(fmt::format("cannot load MPI: {}", dlerror()));
  return std::unique_ptr<Ranks>(reinterpret_cast<decltype(&pixrecoJoinRanks)>(dlsym(handle, "pixrecoJoinRanks"))());
}

struct StartError {
  void serialize(Archive& archive) { archive(status, message); }

  int status = 0;
  std::string message;
};

/// What a rank has for the first.
struct Parcel {
  void serialize(Archive& archive) { archive(events, report); }

  std::vector<PackedEvent> events;
  std::vector<RankReport> report;  ///< in its last parcel
};

/// The job is processed on other threads, while this one talks to the ranks and, on the first, stores their events.
class RankedRun {
 public:
  explicit RankedRun(Ranks& ranks) : ranks_(ranks), inboxes_(ranks.count) {}

  int run(const CommandLine& line) {
    if (const int status = start(line); status != 0) return status;
    const auto goOn = [this] { return !stopping_; };
    processing_ = std::async(std::launch::async, [=, this] {
      return console_ ? console_->process(goOn) : job_->process([=](const detail::Progress&) { return goOn(); });
    });
    for (bool busy = true;;) {
      const Ranks::Votes all = ranks_.vote({busy, interrupted(), job_->failure().position()});
      if (!all.busy) break;
      stopping_ = all.interrupted;
      job_->failure().expect(all.failedAt);  // each goes on up to there, as one process would
      busy = ranks_.index == 0 ? gather() : send();
      std::this_thread::sleep_for(pause);
    }
    if (ranks_.index > 0) return ranks_.fromFirst(0);

    detail::Outcome outcome = inboxes_[0].report->outcome;
    for (int rank = 1; rank < ranks_.count; ++rank) inboxes_[rank].report->addTo(*job_, outcome, rank);
    job_->finish(outcome);
    return ranks_.fromFirst(console_->conclude(outcome));
  }

 private:
  struct Inbox {
    std::deque<PackedEvent> events;
    std::optional<RankReport> report;
  };

  /// No rank goes on unless all can.
  int start(const CommandLine& line) {
    StartError error;
    try {
      const auto post = [this](const Event& event, std::span<const AnyTable> tables) {
        outbox_.add(PackedEvent::of(event, tables));
      };
      const detail::Shard share{static_cast<std::uint64_t>(ranks_.index), static_cast<std::uint64_t>(ranks_.count)};
      job_.emplace(
          line.configuration(),
          detail::Embedding{.listener = post, .rank = {share, static_cast<std::uint32_t>(ranks_.indexOnMachine)}});
      if (ranks_.index == 0) console_.emplace(*job_);
      for (const StoredTable& table : job_->tables()) storage_.emplace_back(table.info());
    } catch (...) {
      error = {statusOfCurrentError(), fmt::format("rank {}: {}", ranks_.index, detail::currentError())};
    }
    if (ranks_.index > 0) ranks_.sendToFirst(Archive::save(error));
    while (ranks_.isSending()) std::this_thread::sleep_for(pause);
    for (int rank = 1; ranks_.index == 0 && rank < ranks_.count; ++rank) {
      std::optional<std::string> other;
      while (!(other = ranks_.receive(rank))) std::this_thread::sleep_for(pause);
      if (error.status == 0) error = unpacked<StartError>(*other);
    }
    if (ranks_.index == 0 && error.status != 0) fmt::print(stderr, "error: {}\n", error.message);
    return ranks_.fromFirst(error.status);
  }

  Parcel ownParcel() {
    Parcel parcel;
    if (processing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      parcel.report.push_back(RankReport::of(*job_, processing_.get()));
    parcel.events = outbox_.takeAll();
    return parcel;
  }

  /// Returns whether there is more to do.
  bool send() {
    if (ranks_.isSending()) return true;
    if (!processing_.valid()) return false;
    if (const Parcel parcel = ownParcel(); !parcel.events.empty() || !parcel.report.empty())
      ranks_.sendToFirst(Archive::save(parcel));
    return true;
  }

  void refill(int rank) {
    Inbox& inbox = inboxes_[rank];
    if (!inbox.events.empty() || inbox.report) return;
    const std::optional<std::string> bytes = rank > 0 ? ranks_.receive(rank) : std::nullopt;
    Parcel parcel = rank == 0 ? ownParcel() : bytes ? unpacked<Parcel>(*bytes) : Parcel();
    std::ranges::move(parcel.events, std::back_inserter(inbox.events));
    if (!parcel.report.empty()) inbox.report = parcel.report.front();
  }

  /// Stores events for as long as every rank has either shown its next one or ended. Returns whether there is more.
  bool gather() {
    for (int rank = 0; rank < ranks_.count; ++rank) refill(rank);
    const auto isSilent = [](const Inbox& inbox) { return inbox.events.empty() && !inbox.report; };
    const auto nextOf = [](const Inbox& inbox) {
      return inbox.events.empty() ? UINT64_MAX : inbox.events.front().event.position;
    };
    while (std::ranges::none_of(inboxes_, isSilent)) {
      std::deque<PackedEvent>& first = std::ranges::min_element(inboxes_, {}, nextOf)->events;
      if (first.empty()) return false;
      store(first.front());
      first.pop_front();
    }
    return true;
  }

  void store(const PackedEvent& packed) {
    const std::uint64_t position = packed.event.position;
    const auto endsBefore = [&](const Inbox& inbox) {
      return inbox.report && inbox.report->ending.position <= position;
    };
    try {
      if (std::ranges::none_of(inboxes_, endsBefore)) job_->store(packed.event, packed.unpack(storage_));
    } catch (...) {
      job_->failure().record(position, detail::currentError());
    }
  }

  Ranks& ranks_;
  Outbox outbox_;
  std::optional<detail::Job> job_;
  std::atomic<bool> stopping_ = false;

  // The first rank's.
  std::optional<Console> console_;
  std::vector<Inbox> inboxes_;
  std::vector<detail::HostStorage> storage_;

  std::future<detail::Outcome> processing_;
};

}  // namespace

bool startedByMpirun() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  return size != nullptr && std::string_view(size) != "1";
}

int runOnRanks(const CommandLine& line) {
  const std::unique_ptr<Ranks> ranks = joinRanks();
  RankedRun rankedRun(*ranks);
  try {
    return rankedRun.run(line);
  } catch (...) {  // the others may be waiting for this one
    fmt::print(stderr, "error: rank {}: {}\n", ranks->index, detail::currentError());
    ranks->abort(failed);
    return failed;
  }
}

}  // namespace pixreco::command
