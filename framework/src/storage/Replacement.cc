#include "Replacement.h"

#include <fmt/format.h>

namespace pixreco::detail {
namespace {

bool holdsSameShard(const OutputParts& parts, const Provenance& provenance) {
  const std::optional<Provenance> found = parts.provenanceOf(0);
  return found && found->covers.shard == provenance.covers.shard && !found->job.difference(provenance.job);
}

/// Shards that are all given one --output would each replace the one before.
void refuseAnotherShard(const OutputParts& target, const Provenance& provenance) {
  const std::optional<Provenance> old = target.provenanceOf(0);
  if (!old) return;
  const Shard& theirs = old->covers.shard;
  const Shard& mine = provenance.covers.shard;
  if (theirs.count != mine.count || theirs.index == mine.index || old->job.difference(provenance.job)) return;
  throw ConfigurationError(fmt::format(
      "{}: this is shard {} of the same job, which shard {} does not replace; give each shard its own output",
      target.pathOf(0).string(), theirs.text(), mine.text()));
}

}  // namespace

bool replacesOldOutput(const OutputParts& target, const Provenance& provenance, const Options& options) {
  const bool isInTheWay = !target.existing().empty();
  if (!*options.resume) return *options.force && isInTheWay;

  const OutputParts unfinished = target.unfinished();
  if (!holdsSameShard(unfinished, provenance)) return *options.force && isInTheWay && !target.isClosed(0);
  if (isInTheWay && !*options.force && !holdsSameShard(target, provenance)) {
    options.resume.fail(
        fmt::format("{} is this job's output so far, and is to replace {}; add --force to go on with it",
                    unfinished.pathOf(0).string(), target.pathOf(0).string()));
  }
  return true;
}

void checkReplacement(const OutputParts& target, const Provenance& provenance, const JobFiles& files) {
  for (const std::filesystem::path& file : target.filesOf(0)) files.checkReplaceable(file, true);
  if (target.rollsOver()) target.checkRemovableFrom(0, files, true);
  refuseAnotherShard(target, provenance);

  // --force was given for the output, and not for whatever else may have the unfinished output's name.
  const OutputParts unfinished = target.unfinished();
  for (const std::uint64_t part : unfinished.existing()) {
    if (!unfinished.isClosed(part) || unfinished.provenanceOf(part)) continue;
    throw ConfigurationError(fmt::format("{}: the job needs this name while it replaces {}; move the file away",
                                         unfinished.pathOf(part).string(), target.path().string()));
  }
}

void replaceOldOutput(const OutputParts& target, std::uint64_t parts, const JobFiles& files) {
  for (std::uint64_t part = 0; part < parts; ++part) {
    for (const std::filesystem::path& file : target.filesOf(part)) files.checkReplaceable(file, true);
  }
  target.removeFrom(parts);
  // The first part moves last, so that after a kill --resume still finds the unfinished output and goes on with it.
  const OutputParts unfinished = target.unfinished();
  for (std::uint64_t left = parts; left > 0; --left) unfinished.moveTo(target, left - 1, files);
  std::error_code notEmpty;
  if (!unfinished.path().has_filename()) std::filesystem::remove(unfinished.path(), notEmpty);
}

}  // namespace pixreco::detail
