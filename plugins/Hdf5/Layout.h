// The names and sizes in our HDF5 files, which docs/results.md describes.
#pragma once

#include <cstddef>
#include <string>

namespace pixreco::hdf5 {

constexpr const char* formatName = "pixreco";
constexpr const char* eventsGroup = "events";
constexpr const char* offsetsName = "offsets";

/// A column is stored in chunks of this size, each with its own checksum.
constexpr std::size_t chunkBytes = 256 << 10;

/// The name of a column's data set, which must not be taken for the offsets.
inline std::string dataSetName(const std::string& column) { return column == offsetsName ? "offsets-column" : column; }

}  // namespace pixreco::hdf5
