// Puts a fuzzer's input into the kinds of file that libraries write.
#pragma once

#include <string>

namespace pixreco::test {

std::string gzipped(const std::string& text);

/// An HDF5 file with a table of the columns event, detId, row, col and adc. The input's first five bytes choose their
/// types, and the others are the records. So the fuzzer tries our reader, and not HDF5's own parser.
std::string hdf5TableOf(const std::string& input);

}  // namespace pixreco::test
