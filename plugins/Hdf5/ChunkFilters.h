// HDF5's standard filters, done here because the library runs them slowly, and on one thread only.
#pragma once

#include <cstddef>
#include <span>

namespace pixreco::hdf5 {

/// A filtered chunk can be this much longer than its values, for chunks of up to 1 MB.
constexpr std::size_t filterOverheadBytes = 1024;

/// Turns a chunk's values into the bytes that are stored, in place, and returns how many those are.
///
/// The values are the first `valueBytes` of the buffer, and each has `width` bytes. If `compression` is above 0 they go
/// through the filters shuffle and deflate. In any case the checksum of the filter fletcher32 is appended.
std::size_t applyFilters(std::span<std::byte> buffer, std::size_t valueBytes, std::size_t width, int compression);

}  // namespace pixreco::hdf5
