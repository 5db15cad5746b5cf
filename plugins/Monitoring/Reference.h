#pragma once

#include <filesystem>

#include "Sums.h"

namespace pixreco::monitoring {

/// What a Monitor has stored in an earlier job's output.
struct Reference {
  std::filesystem::path path;
  Sums sums;
};

/// Throws, naming the file, unless it has the histograms of a Monitor that has seen events in this many modules.
Reference readReference(const std::filesystem::path& path, std::size_t modules);

}  // namespace pixreco::monitoring
