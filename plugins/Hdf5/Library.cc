#include "Library.h"

namespace pixreco::hdf5 {
namespace {

std::recursive_mutex& libraryMutex() {
  static std::recursive_mutex mutex;
  // The library's clean-up at exit crashes on a file that could not be closed, as on a full disk.
  [[maybe_unused]] static const herr_t noCleanUp = H5dont_atexit();
  return mutex;
}

/// We read and write whole chunks, so HDF5's cache of chunks would only take memory.
Handle accessWithoutCache() {
  Handle access = H5Pcreate(H5P_FILE_ACCESS);
  checked(H5Pset_cache(access, /*unused*/ 0, /*slots*/ 0, /*bytes*/ 0, /*preemption*/ 1));
  return access;
}

/// The enumeration that h5py reads as numpy's bool.
Handle boolType() {
  constexpr std::int8_t no = 0;
  constexpr std::int8_t yes = 1;
  Handle type = H5Tenum_create(H5T_NATIVE_INT8);
  checked(H5Tenum_insert(type, "FALSE", &no));
  checked(H5Tenum_insert(type, "TRUE", &yes));
  return type;
}

}  // namespace

Lock::Lock() : lock_(libraryMutex()) {
  // Errors become exceptions, so the library is not to print them.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string lastError() {
  std::string cause = "HDF5 gives no cause";
  const auto takeInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, takeInnermost, &cause);

  // A failed system call comes with a screenful of details, of which only the system's message is of use.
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

void Handle::close() {
  const hid_t id = std::exchange(id_, H5I_INVALID_HID);
  checked(H5Idec_ref(id));
}

Handle createFile(const std::filesystem::path& path) {
  const Handle creation = H5Pcreate(H5P_FILE_CREATE);
  checked(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));
  const Handle access = accessWithoutCache();
  // In the file format of HDF5 1.10, the library's own structures have checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Nobody else knows the temporary name, and many farms' file systems have no locks.
  checked(H5Pset_file_locking(access, /*lock*/ false, /*ignore when disabled*/ true));
  return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access);
}

Handle openFile(const std::filesystem::path& path) {
  // A process can open a file twice only with the same locking, and h5py uses the default.
  const Handle access = accessWithoutCache();
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  if (file >= 0) return file;
  // The default fails on those file systems that refuse a lock with another error than "not implemented".
  checked(H5Pset_file_locking(access, /*lock*/ false, /*ignore when disabled*/ true));
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
}

Handle createGroup(hid_t parent, const std::string& name) {
  const Handle creation = H5Pcreate(H5P_GROUP_CREATE);
  checked(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));
  return H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT);
}

Handle typeOf(ColumnType type) {
  return visitType(type, []<class T>(T) -> Handle {
    if (std::is_same_v<T, bool>) return boolType();
    if (std::is_same_v<T, float>) return H5Tcopy(H5T_NATIVE_FLOAT);
    if (std::is_same_v<T, double>) return H5Tcopy(H5T_NATIVE_DOUBLE);
    Handle integer = H5Tcopy(std::is_signed_v<T> ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64);
    checked(H5Tset_size(integer, sizeof(T)));
    return integer;
  });
}

Handle listOf(hsize_t length) { return H5Screate_simple(1, &length, nullptr); }

}  // namespace pixreco::hdf5
