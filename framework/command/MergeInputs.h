#pragma once

#include "storage/Provenance.h"

namespace pixreco::command {

/// The inputs of `merge`, checked to make up one whole job.
struct MergeInputs {
  struct Part {
    std::string path;
    detail::Coverage covers;
  };
  /// The parts of one shard, in order.
  using Shard = std::vector<Part>;

  /// Throws if one is missing, incomplete or there twice, or if they are of different jobs.
  static MergeInputs read(std::span<const std::string> paths);

  detail::JobIdentity job;
  std::vector<StoredTable> tables;
  std::vector<Shard> shards;  ///< by index
};

}  // namespace pixreco::command
