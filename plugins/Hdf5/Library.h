// What it takes to call HDF5's C library safely.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include <pixreco/DataFormats/table/AnyTable.h>

namespace pixreco::hdf5 {

/// To be held during every call, since the library may not have been built for threads.
class Lock {
 public:
  Lock();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// The cause of the last failure, as the library gives it.
std::string lastError();

/// Throws if a call has failed, which HDF5 says with a negative result.
template <class Status>
Status checked(Status status) {
  if (status < 0) throw std::runtime_error(lastError());
  return status;
}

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

/// Owns an identifier of any kind: a file, a group, a data set, a type or a list of properties.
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

Handle createFile(const std::filesystem::path& path);
Handle openFile(const std::filesystem::path& path);

/// The group lists its members in the order in which they are added.
Handle createGroup(hid_t parent, const std::string& name);

Handle typeOf(ColumnType type);

/// The shape of a list of values.
Handle listOf(hsize_t length);

}  // namespace pixreco::hdf5
