#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace pixreco::hdf5 {

/// Compresses the input into a zlib stream, and returns its length. The levels go from 1 to 9.
std::size_t deflateChunk(std::span<std::uint8_t> input, int level, std::span<std::uint8_t> output);

}  // namespace pixreco::hdf5
