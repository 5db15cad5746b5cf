#include "Filters.h"

#include <fmt/format.h>

#include <array>

#include "Library.h"

namespace pixreco::hdf5 {
namespace {

std::string adviceForFilter(H5Z_filter_t filter) {
  // These are the numbers under which the filters are registered with the HDF Group.
  enum : H5Z_filter_t { Bzip2 = 307, Lzf = 32000, Blosc = 32001, Lz4 = 32004, Zstd = 32015, Blosc2 = 32026 };
  const std::string fromPip = "pip's hdf5plugin, and set HDF5_PLUGIN_PATH to that package's folder 'plugins'";
  switch (filter) {
    case Blosc:
      return "install the Debian package hdf5-filter-plugin-blosc-serial, or " + fromPip;
    case Bzip2:
    case Lz4:
      return "install the Debian package hdf5-filter-plugin, or " + fromPip;
    case Lzf:
      return "install the Debian package hdf5-plugin-lzf";
    case Blosc2:
    case Zstd:
      return "install " + fromPip;
    default:
      return "set HDF5_PLUGIN_PATH to a folder that has it, or copy the file with 'ptrepack --complib zlib "
             "--complevel 1'";
  }
}

}  // namespace

void checkFiltersAreInstalled(hid_t dataSet) {
  const Handle creation = H5Dget_create_plist(dataSet);
  for (int index = 0; index < checked(H5Pget_nfilters(creation)); ++index) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter =
        checked(H5Pget_filter2(creation, index, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr));
    if (H5Zfilter_avail(filter) > 0) continue;
    throw std::runtime_error(fmt::format("it is compressed with the filter '{}' (number {}), which is missing; {}",
                                         name.data(), filter, adviceForFilter(filter)));
  }
}

}  // namespace pixreco::hdf5
