#include "RankStart.h"

#include <fmt/format.h>

#include <thread>

#include "../CommandLine.h"
#include "../Console.h"

namespace pixreco::command {
namespace {

std::optional<std::string> differenceOfRanks(const RankStart& first, const RankStart& other) {
  for (const auto& [name, value] : first.options) {
    const std::string otherValue = other.options.contains(name) ? other.options.at(name) : "not set";
    if (value != otherValue) return fmt::format("{} is {} in the one and {} in the other", name, value, otherValue);
  }
  if (first.identities.size() != other.identities.size()) return "they have different outputs";
  for (std::size_t i = 0; i < first.identities.size(); ++i) {
    const detail::JobIdentity identity(first.identities[i]);
    if (auto difference = identity.difference(detail::JobIdentity(other.identities[i]))) return difference;
  }
  return std::nullopt;
}

RankStart receiveStart(Ranks& ranks, int rank) {
  while (true) {
    if (const std::optional<std::string> bytes = ranks.receive(rank)) {
      std::string_view unread = *bytes;
      return Archive::load<RankStart>(unread);
    }
    std::this_thread::sleep_for(Ranks::pause);
  }
}

/// Prints why the job cannot start with this rank, if it cannot. Returns the exit status.
int checkRank(const RankStart& first, const RankStart& other, int rank) {
  if (other.status != 0) {
    tellUser(fmt::format("error: rank {}: {}", rank, other.error));
    return other.status;
  }
  if (const auto difference = differenceOfRanks(first, other)) {
    tellUser(fmt::format("error: ranks 0 and {} have different jobs: {}", rank, *difference));
    return wrongUsage;
  }
  return 0;
}

}  // namespace

RankStart RankStart::of(const detail::Job& job) {
  RankStart start;
  const detail::JobIdentity identity = job.identity();
  start.identities.push_back(identity.json());
  for (const std::shared_ptr<detail::Outputs>& output : job.outputs()) {
    start.identities.push_back(identity.withOutput(*output).json());
    start.options[output->label() + ".path"] = output->path();
  }
  const detail::Options& options = job.options();
  const std::initializer_list<const detail::ParameterBase*> shared = {
      &options.maxEvents, &options.duration, &options.warmup,       &options.onError,
      &options.rollover,  &options.resume,   &options.outputPerRank};
  for (const detail::ParameterBase* option : shared)
    start.options[std::string("options.") + descriptionOf(*option).name] = resolvedValueOf(*option);
  start.options["options.shard"] = options.shard->text();
  return start;
}

RankStart RankStart::ofCurrentError() { return {.status = statusOfCurrentError(), .error = detail::currentError()}; }

int agreeToStart(Ranks& ranks, const RankStart& mine) {
  if (ranks.index > 0) {
    ranks.sendToFirst(Archive::save(mine));
    while (ranks.isSending()) std::this_thread::sleep_for(Ranks::pause);
    return ranks.fromFirst(0);
  }
  int status = checkRank(mine, mine, 0);
  for (int rank = 1; rank < ranks.count; ++rank) {
    const RankStart other = receiveStart(ranks, rank);  // Each waits until this is taken, even after an error.
    if (status == 0) status = checkRank(mine, other, rank);
  }
  return ranks.fromFirst(status);
}

}  // namespace pixreco::command
