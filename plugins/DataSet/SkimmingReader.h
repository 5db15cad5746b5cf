#pragma once

#include <filesystem>

#include "RawReader.h"

namespace pixreco {

/// A reader for a job that needs only some of a raw.bin's events. It looks only at the links of the chain, and leaves
/// the fragments in the file.
///
/// Throws if the file cannot be opened or is empty.
std::unique_ptr<RawReader> makeSkimmingReader(const std::filesystem::path& path, std::uint32_t threads);

}  // namespace pixreco
