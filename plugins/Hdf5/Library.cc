#include "Library.h"

namespace pixreco::hdf5 {
namespace {

std::recursive_mutex& libraryMutex() {
  static std::recursive_mutex mutex;
  // Its clean-up at exit crashes on a file that could not be closed, as on a full disk.
  [[maybe_unused]] static const herr_t noCleanUp = H5dont_atexit();
  return mutex;
}

}  // namespace

Lock::Lock() : lock_(libraryMutex()) { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

std::string lastError() {
  std::string cause = "HDF5 gives no cause";
  const auto takeInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, takeInnermost, &cause);
  // A failed system call comes with a screenful of details.
  constexpr std::string_view before = "error message = '";
  const std::size_t at = cause.find(before);
  if (at == std::string::npos) return cause;
  cause.erase(0, at + before.size());
  return cause.substr(0, cause.find('\''));
}

Handle::~Handle() {
  if (!isOpen()) return;
  const Lock lock;
  H5Idec_ref(id_);
}

void Handle::close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

Handle typeOf(ColumnType type) {
  if (type == ColumnType::Bool) {  // as h5py spells it
    Handle boolean = H5Tenum_create(H5T_NATIVE_INT8);
    for (const std::int8_t value : {0, 1}) checked(H5Tenum_insert(boolean, value == 0 ? "FALSE" : "TRUE", &value));
    return boolean;
  }
  const hid_t numbers[] = {H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                           H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  return H5Tcopy(numbers[static_cast<int>(type) - static_cast<int>(ColumnType::Int8)]);
}

Handle fileAccess(std::size_t cacheBytes) {
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  checked(H5Pset_file_locking(access, false, true));
  checked(H5Pset_cache(access, 0, 13, cacheBytes, 1));
  return access;
}

}  // namespace pixreco::hdf5
