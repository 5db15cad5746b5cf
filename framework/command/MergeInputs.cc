#include "MergeInputs.h"

#include <fmt/format.h>

#include "storage/StoredOutput.h"

namespace pixreco::command {
namespace {

using detail::Provenance;

[[noreturn]] void refuseOtherJob(const std::string& first, const std::string& second, const std::string& cause) {
  throw std::runtime_error(fmt::format("{} and {} come from different jobs: {}", first, second, cause));
}

/// The parts are sorted by their first events.
std::optional<std::string> whyNotWhole(const MergeInputs::Shard& parts) {
  if (parts.empty()) return "its output is missing";
  const MergeInputs::Part* previous = nullptr;
  for (const MergeInputs::Part& part : parts) {
    const std::uint64_t expected = previous != nullptr ? previous->covers.end.position : 0;
    if (previous != nullptr && (part.covers.first < expected || part.covers.first == previous->covers.first))
      return fmt::format("{} and {} overlap", previous->path, part.path);
    if (part.covers.first > expected) return fmt::format("a part is missing before {}", part.path);
    if (!part.covers.complete) return fmt::format("{} is incomplete; --resume finishes its job", part.path);
    previous = &part;
  }
  if (parts.back().covers.end.finished) return std::nullopt;
  return fmt::format("{} ends before the input does: a later part is missing, or its job needs --resume",
                     parts.back().path);
}

void sortAndCheckShards(std::vector<MergeInputs::Shard>& shards) {
  for (std::size_t index = 0; index < shards.size(); ++index) {
    std::ranges::sort(shards[index], {}, [](const MergeInputs::Part& part) { return part.covers.first; });
    if (const auto why = whyNotWhole(shards[index]))
      throw std::runtime_error(shards.size() > 1 ? fmt::format("shard {}/{}: {}", index, shards.size(), *why) : *why);

    const MergeInputs::Part& ofFirst = shards.front().back();
    const MergeInputs::Part& ofThis = shards[index].back();
    if (ofFirst.covers.end.position == ofThis.covers.end.position) continue;
    refuseOtherJob(
        ofFirst.path, ofThis.path,
        fmt::format("the one has {} events and the other {}", ofFirst.covers.end.position, ofThis.covers.end.position));
  }
}

Provenance provenanceAt(const std::string& path) { return Provenance::read(detail::openReader(path)->metadata, path); }

}  // namespace

MergeInputs MergeInputs::read(std::span<const std::string> paths) {
  std::string modelPath = paths.front();
  Provenance model = provenanceAt(modelPath);
  bool allAreResolved = true;
  std::vector<Shard> shards(model.covers.shard.count);
  for (const std::string& path : paths) {
    const Provenance input = provenanceAt(path);
    if (input.covers.shard.count != shards.size()) {
      refuseOtherJob(modelPath, path,
                     fmt::format("they are shards {} and {}", model.covers.shard.text(), input.covers.shard.text()));
    }
    if (const auto difference = model.job.difference(input.job)) refuseOtherJob(modelPath, path, *difference);
    shards[input.covers.shard.index].push_back({path, input.covers});

    // An output of the first release would match two later ones that differ from each other, so it is a poor model.
    if (!input.job.isResolved()) {
      allAreResolved = false;
    } else if (!model.job.isResolved()) {
      model = input;
      modelPath = path;
    }
  }
  sortAndCheckShards(shards);

  // The last part has the options of the job that finished the shard.
  const std::string lastPath = shards.front().back().path;
  const std::unique_ptr<TableReader> last = detail::openReader(lastPath);
  detail::JobIdentity job = Provenance::read(last->metadata, lastPath).job;
  for (const char* option : {"shard", "rollover", "outputPerRank"}) job.forgetOption(option);
  if (!allAreResolved) job.forgetResolved();
  job.takeStoredConditions(model.job);  // An output of the first release has none.
  return {std::move(job), last->tables, std::move(shards)};
}

}  // namespace pixreco::command
