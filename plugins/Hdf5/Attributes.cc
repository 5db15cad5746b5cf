#include "Attributes.h"

#include <fmt/format.h>

namespace pixreco::hdf5 {
namespace {

void writeAttribute(hid_t owner, const char* name, hid_t type, hid_t shape, const void* values) {
  Handle attribute = H5Acreate2(owner, name, type, shape, H5P_DEFAULT, H5P_DEFAULT);
  checked(H5Awrite(attribute, type, values));
  attribute.close();
}

Handle textType(std::size_t length) {
  Handle type = H5Tcopy(H5T_C_S1);
  checked(H5Tset_size(type, length));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

}  // namespace

void setAttribute(hid_t owner, const char* name, hid_t type, const void* value) {
  const Handle single = H5Screate(H5S_SCALAR);
  writeAttribute(owner, name, type, single, value);
}

void setText(hid_t owner, const char* name, const std::string& text) {
  const char* start = text.c_str();
  setAttribute(owner, name, textType(H5T_VARIABLE), static_cast<const void*>(&start));
}

void setFixedText(hid_t owner, const char* name, const std::string& text) {
  setAttribute(owner, name, textType(text.size() + 1), text.c_str());
}

void setBytes(hid_t owner, const char* name, const std::string& bytes) {
  writeAttribute(owner, name, H5T_NATIVE_UINT8, listOf(bytes.size()), bytes.data());
}

std::string bytesOfAttribute(hid_t owner, const char* name) {
  if (checked(H5Aexists(owner, name)) == 0) return {};
  const Handle attribute = H5Aopen(owner, name, H5P_DEFAULT);
  const Handle type = H5Aget_type(attribute);
  const H5T_class_t kind = H5Tget_class(type);
  if ((kind != H5T_STRING && kind != H5T_INTEGER) || H5Tis_variable_str(type) > 0)
    throw std::runtime_error(fmt::format("the attribute {} has the wrong type", name));

  std::string bytes(H5Aget_storage_size(attribute), '\0');
  if (!bytes.empty()) checked(H5Aread(attribute, type, bytes.data()));
  if (kind == H5T_STRING) return bytes.substr(0, bytes.find('\0'));
  return bytes;
}

}  // namespace pixreco::hdf5
