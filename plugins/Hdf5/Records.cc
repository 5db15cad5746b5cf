// Reads the tables of other programs: lists of records with named members, as PyTables and h5py write them.
#include <fmt/format.h>

#include "../common/RecordFile.h"
#include "Filters.h"
#include "Library.h"

namespace pixreco::hdf5 {
namespace {

/// The paths of all groups and data sets. Links to other files are not followed.
std::vector<std::string> objectsIn(hid_t file) {
  const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* names) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(names)->push_back(std::string("/") + name);
    return 0;
  };
  std::vector<std::string> names;
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &names));
  return names;
}

std::vector<std::string> membersOf(hid_t type) {
  std::vector<std::string> names;
  for (int member = 0; member < checked(H5Tget_nmembers(type)); ++member) {
    const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type, member), H5free_memory);
    if (!name) throw std::runtime_error(lastError());
    names.emplace_back(name.get());
  }
  return names;
}

/// With room for one chunk, no chunk is unpacked twice, however many reads it takes.
Handle accessWithRoomForOneChunk(hid_t dataSet) {
  const Handle creation = H5Dget_create_plist(dataSet);
  const Handle type = H5Dget_type(dataSet);
  Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  if (H5Pget_layout(creation) != H5D_CHUNKED) return access;
  hsize_t records = 0;
  checked(H5Pget_chunk(creation, 1, &records));
  checked(H5Pset_chunk_cache(access, /*slots*/ 1, records * H5Tget_size(type), /*preemption*/ 1));
  return access;
}

class Hdf5Records : public RecordFile {
 public:
  explicit Hdf5Records(std::filesystem::path path) : path_(std::move(path)) {
    onFile(path_, "cannot open it", [&] { file_ = openFile(path_); });
  }

  std::vector<Table> tables() const override {
    return onFile(path_, "the file is damaged", [&] {
      std::vector<Table> found;
      for (const std::string& name : objectsIn(file_)) {
        const Handle object = H5Oopen(file_, name.c_str(), H5P_DEFAULT);
        if (H5Iget_type(object) != H5I_DATASET) continue;
        const Handle type = H5Dget_type(object);
        const Handle shape = H5Dget_space(object);
        if (H5Tget_class(type) != H5T_COMPOUND || H5Sget_simple_extent_ndims(shape) != 1) continue;
        const std::uint64_t records = checked(H5Sget_simple_extent_npoints(shape));
        found.push_back({name, membersOf(type), records});
      }
      return found;
    });
  }

  void choose(const Table& table, const std::vector<std::size_t>& columns) override {
    name_ = table.name;
    columns_ = columns.size();
    onFile(path_, name_, [&] {
      // A data set that is open already would keep the cache that it has.
      const Handle access = accessWithRoomForOneChunk(Handle(H5Dopen2(file_, name_.c_str(), H5P_DEFAULT)));
      dataSet_ = H5Dopen2(file_, name_.c_str(), access);
      checkFiltersAreInstalled(dataSet_);

      const Handle stored = H5Dget_type(dataSet_);
      wanted_ = H5Tcreate(H5T_COMPOUND, columns_ * sizeof(long double));
      for (std::size_t i = 0; i < columns_; ++i) {
        const std::string& column = table.columns[columns[i]];
        const H5T_class_t kind = H5Tget_member_class(stored, columns[i]);
        if (kind != H5T_INTEGER && kind != H5T_FLOAT)
          throw std::runtime_error(fmt::format("the column '{}' does not hold one number in each record", column));
        checked(H5Tinsert(wanted_, column.c_str(), i * sizeof(long double), H5T_NATIVE_LDOUBLE));
      }
    });
  }

  void read(std::uint64_t firstRecord, std::span<long double> values) const override {
    const hsize_t first = firstRecord;
    const hsize_t count = values.size() / columns_;
    onFile(path_, name_ + " is damaged", [&] {
      const Handle inFile = H5Dget_space(dataSet_);
      checked(H5Sselect_hyperslab(inFile, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
      checked(H5Dread(dataSet_, wanted_, listOf(count), inFile, H5P_DEFAULT, values.data()));
    });
  }

 private:
  std::filesystem::path path_;
  std::string name_;
  std::size_t columns_ = 0;
  Handle file_, dataSet_;
  Handle wanted_;  // The type of a record in memory. HDF5 matches its members with the file's by name.
};

}  // namespace
}  // namespace pixreco::hdf5

void pixreco::pixrecoOpenRecordFile(const std::filesystem::path& path, std::unique_ptr<RecordFile>& file) {
  file = std::make_unique<hdf5::Hdf5Records>(path);
}
