#pragma once

#include <filesystem>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "RawReader.h"

namespace pixreco {

/// A reader that brings all of a raw.bin into memory, block by block. It reads ahead on several threads, since one
/// cannot keep up with a GPU. A block's memory is used again once the last of its events has been let go.
///
/// Throws if the file cannot be opened or is empty.
std::unique_ptr<RawReader> makeStreamingReader(const std::filesystem::path& path, Memory memory, std::size_t blockBytes,
                                               std::uint32_t threads);

}  // namespace pixreco
