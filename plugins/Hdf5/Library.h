// What it takes to call HDF5's C library safely, and the names in our files.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <mutex>
#include <utility>

#include <pixreco/DataFormats/table/AnyTable.h>

namespace pixreco::hdf5 {

constexpr const char *formatName = "pixreco", *eventsGroup = "events", *offsetsName = "offsets";

/// A column's data set, which must not be taken for the offsets.
inline std::string dataSetName(const std::string& column) { return column == offsetsName ? "offsets-column" : column; }

/// To be held during every call, since the library may not have been built for threads.
class Lock {
 public:
  Lock();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// The cause of the last failure, as the library gives it.
std::string lastError();

template <class Status>
Status checked(Status status) {
  if (status < 0) throw std::runtime_error(lastError());
  return status;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  Handle() = default;
  Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  operator hid_t() const { return id_; }
  bool isOpen() const { return id_ >= 0; }

  /// Closing may write, so unlike the destructor this throws if it fails.
  void close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

Handle typeOf(ColumnType type);

/// For the file format of HDF5 1.10, whose structures have checksums; without locks, which farms' file systems lack.
Handle fileAccess(std::size_t cacheBytes);

/// Runs the action under the lock, and puts the path and `what` before any error.
template <class Action>
decltype(auto) onFile(const std::filesystem::path& path, const std::string& what, Action action) {
  const Lock lock;
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path.string() + ": " + what + ": " + error.what());
  }
}

}  // namespace pixreco::hdf5
