#include "RankedRun.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <thread>

#include "../Console.h"
#include "Feed.h"
#include "Installation.h"
#include "Ranks.h"
#include "Spool.h"

namespace pixreco::command {
namespace {

using detail::Outcome;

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

/// What the first rank needs of another, beside its events.
struct RankReport {
  void serialize(Archive& archive) {
    archive(outcome.events, outcome.warmupEvents, outcome.reruns, outcome.seconds, outcome.cpuSeconds,
            outcome.peakHostBytes, outcome.peakDeviceBytes, outcome.steps, outcome.latencies, ending, failedAt, error,
            state);
  }

  Outcome outcome;
  detail::Ending ending;
  std::uint64_t failedAt = 0;
  std::string error, state;
};

void add(Outcome& sum, const Outcome& other) {
  const std::uint64_t events = sum.events + other.events;
  const double weight = events > 0 ? static_cast<double>(other.events) / static_cast<double>(events) : 0;
  for (Outcome::StepTime& step : sum.steps) {
    const auto same = std::ranges::find(other.steps, step.name, &Outcome::StepTime::name);
    if (same == other.steps.end()) continue;
    step.hostSeconds += weight * (same->hostSeconds - step.hostSeconds);
    step.gpuSeconds += weight * (same->gpuSeconds - step.gpuSeconds);
  }
  sum.events = events;
  sum.warmupEvents += other.warmupEvents;
  sum.reruns += other.reruns;
  sum.seconds = std::max(sum.seconds, other.seconds);
  sum.cpuSeconds += other.cpuSeconds;
  sum.peakHostBytes += other.peakHostBytes;
  sum.peakDeviceBytes += other.peakDeviceBytes;
  sum.latencies.merge(other.latencies);
}

class RankedRun {
 public:
  explicit RankedRun(Ranks& ranks) : ranks_(ranks) {}

  int run(const CommandLine& line) {
    if (const int status = start(line); status != 0) return status;
    Outcome outcome = process();
    spool_.rewind();
    if (ranks_.index > 0) {
      send(outcome);
      return static_cast<int>(ranks_.fromFirst(0));
    }
    gatherSums(outcome);
    const detail::Clock::time_point began = detail::Clock::now();
    gatherEvents();
    outcome.seconds += detail::secondsSince(began);
    job_->finish(outcome);
    return static_cast<int>(ranks_.fromFirst(console_->conclude(outcome)));
  }

 private:
  /// No rank goes on unless all can.
  int start(const CommandLine& line) {
    StartError error;
    try {
      const auto keep = [this](const Event& event, std::span<const AnyTable> tables) {
        spool_.add(Archive::save(PackedEvent::of(event, tables)));
      };
      const detail::Shard share{static_cast<std::uint64_t>(ranks_.index), static_cast<std::uint64_t>(ranks_.count)};
      job_.emplace(
          line.configuration(),
          detail::Embedding{.listener = keep, .rank = {share, static_cast<std::uint32_t>(ranks_.indexOnMachine)}});
      if (ranks_.index == 0) console_.emplace(*job_);
    } catch (...) {
      error = {statusOfCurrentError(), fmt::format("rank {}: {}", ranks_.index, detail::currentError())};
    }
    if (ranks_.index > 0) ranks_.sendToFirst(Archive::save(error));
    for (int rank = 1; ranks_.index == 0 && rank < ranks_.count; ++rank) {
      if (auto other = unpacked<StartError>(ranks_.receive(rank)); error.status == 0) error = std::move(other);
    }
    if (ranks_.index == 0 && error.status != 0) fmt::print(stderr, "error: {}\n", error.message);
    return static_cast<int>(ranks_.fromFirst(error.status));
  }

  Outcome process() {
    // After a failure, all go on up to its event, so that the output is the one that a single process would leave.
    const auto vote = [this](bool running) {
      const Ranks::Votes all = ranks_.vote({running, interrupted(), job_->failure().position()});
      job_->failure().expect(all.failedAt);
      return all;
    };
    const auto goOn = [&] { return !vote(true).interrupted; };
    Outcome outcome =
        console_ ? console_->process(goOn) : job_->process([&](const detail::Progress&) { return goOn(); });
    while (vote(false).running) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return outcome;
  }

  void send(const Outcome& outcome) {
    const detail::Failure& failure = job_->failure();
    ranks_.sendToFirst(Archive::save(
        RankReport{outcome, job_->ending(), failure.messageAt(), failure.message().value_or(""), job_->savedState()}));
    for (std::string event; !(event = spool_.take()).empty();) ranks_.sendToFirst(event);
    ranks_.sendToFirst({});
  }

  void gatherSums(Outcome& outcome) {
    detail::Ending& ending = job_->ending();
    for (int rank = 1; rank < ranks_.count; ++rank) {
      const auto other = unpacked<RankReport>(ranks_.receive(rank));
      add(outcome, other.outcome);
      job_->addState(other.state);
      if (!other.error.empty()) job_->failure().record(other.failedAt, fmt::format("rank {}: {}", rank, other.error));
      ending = {std::min(ending.position, other.ending.position), ending.finished && other.ending.finished,
                ending.resumable && other.ending.resumable && ending.position == other.ending.position};
    }
  }

  /// Stores the events in input order, as far as all ranks have got.
  void gatherEvents() {
    std::vector<detail::HostStorage> storage;
    for (const StoredTable& table : job_->tables()) storage.emplace_back(table.info());
    std::map<std::uint64_t, std::pair<int, PackedEvent>> next;  // by position: each rank's
    const auto fetch = [&](int rank) {
      const std::string bytes = rank == 0 ? spool_.take() : ranks_.receive(rank);
      if (bytes.empty()) return;
      auto packed = unpacked<PackedEvent>(bytes);
      const std::uint64_t position = packed.event.position;
      if (!next.try_emplace(position, rank, std::move(packed)).second)
        throw std::runtime_error("the ranks were not all given the same job");
    };
    for (int rank = 0; rank < ranks_.count; ++rank) fetch(rank);
    while (!next.empty()) {
      const auto [rank, packed] = std::move(next.extract(next.begin()).mapped());
      try {
        if (packed.event.position < job_->ending().position) job_->store(packed.event, packed.unpack(storage));
      } catch (...) {
        job_->failure().record(packed.event.position, detail::currentError());
      }
      fetch(rank);
    }
  }

  Ranks& ranks_;
  Spool spool_;
  std::optional<detail::Job> job_;
  std::optional<Console> console_;  // the first rank's
};

}  // namespace

bool startedByMpirun() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  return size != nullptr && std::string_view(size) != "1";
}

int runOnRanks(const CommandLine& line) {
  const std::unique_ptr<Ranks> ranks = joinRanks();
  try {
    return RankedRun(*ranks).run(line);
  } catch (...) {  // the others may be waiting for this one
    fmt::print(stderr, "error: rank {}: {}\n", ranks->index, detail::currentError());
    ranks->abort(failed);
    return failed;
  }
}

}  // namespace pixreco::command
