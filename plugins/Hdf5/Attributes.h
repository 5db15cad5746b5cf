// Attributes are small values that are attached to a file, a group or a data set. All these calls need the Lock.
#pragma once

#include "Library.h"

namespace pixreco::hdf5 {

/// Sets a single value.
void setAttribute(hid_t owner, const char* name, hid_t type, const void* value);

/// Sets text that h5py gives as str.
void setText(hid_t owner, const char* name, const std::string& text);

/// Sets text that we read back. Text of variable length lies in a heap that has no checksums, and that HDF5 trusts.
void setFixedText(hid_t owner, const char* name, const std::string& text);

void setBytes(hid_t owner, const char* name, const std::string& bytes);

/// Reads what setFixedText or setBytes has stored. The result is empty if there is no such attribute.
std::string bytesOfAttribute(hid_t owner, const char* name);

}  // namespace pixreco::hdf5
