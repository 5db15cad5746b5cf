#pragma once

#include <hdf5.h>

namespace pixreco::hdf5 {

/// Throws if the data set was compressed with a filter that HDF5 cannot find. The message says where to get it.
void checkFiltersAreInstalled(hid_t dataSet);

}  // namespace pixreco::hdf5
