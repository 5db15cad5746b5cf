#include "Containers.h"

#include <hdf5.h>
#include <zlib.h>

#include <array>

#include "support/Harness.h"

namespace pixreco::test {

std::string gzipped(const std::string& text) {
  const Folder folder;
  gzFile file = gzopen((folder / "text.gz").c_str(), "wb");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return readFile(folder / "text.gz");
}

std::string hdf5TableOf(const std::string& input) {
  constexpr std::array names = {"event", "detId", "row", "col", "adc"};
  const std::array types = {H5T_STD_U8LE,  H5T_STD_I8LE,   H5T_STD_U16BE,  H5T_STD_I32LE, H5T_STD_U64LE,
                            H5T_STD_I64BE, H5T_IEEE_F32LE, H5T_IEEE_F64BE, H5T_STD_B8LE,  H5T_C_S1};
  if (input.size() < names.size()) return input;

  const hid_t record = H5Tcreate(H5T_COMPOUND, names.size() * sizeof(double));
  for (std::size_t i = 0; i < names.size(); ++i)
    H5Tinsert(record, names[i], i * sizeof(double), types[static_cast<unsigned char>(input[i]) % types.size()]);
  H5Tpack(record);
  const hsize_t records = (input.size() - names.size()) / H5Tget_size(record);

  const Folder folder;
  const hid_t file = H5Fcreate((folder / "table.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t shape = H5Screate_simple(1, &records, nullptr);
  const hid_t table = H5Dcreate2(file, "Hits", record, shape, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5Dwrite(table, record, H5S_ALL, H5S_ALL, H5P_DEFAULT, input.data() + names.size());
  for (const hid_t handle : {table, shape, record, file}) H5Idec_ref(handle);
  return readFile(folder / "table.h5");
}

}  // namespace pixreco::test
