#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace pixreco {

class Archive;

namespace detail {

template <class T>
concept SerializesItself = requires(T& value, Archive& archive) { value.serialize(archive); };

template <class T>
constexpr bool isSavable() {
  if constexpr (SerializesItself<T> || std::is_trivially_copyable_v<T>) {
    return !std::is_pointer_v<T>;
  } else if constexpr (requires { typename T::mapped_type; }) {
    return isSavable<typename T::key_type>() && isSavable<typename T::mapped_type>();
  } else if constexpr (requires(T& list) { list.resize(0), list.data(); }) {
    return isSavable<typename T::value_type>();
  } else {
    return false;
  }
}

}  // namespace detail

/// Saves values as bytes, or reads them back. It takes plain data, strings, vectors and maps, and any type that lists
/// its members in `void serialize(Archive& archive) { archive(a, b, c); }`.
class Archive {
 public:
  template <class T>
  static std::string save(const T& value) {
    Archive archive(true, {});
    archive(const_cast<T&>(value));
    return std::move(archive.saved_);
  }

  /// Takes a value off the front of the bytes.
  template <class T>
  static T load(std::string_view& bytes) {
    Archive archive(false, bytes);
    T value{};
    archive(value);
    bytes = archive.unread_;
    return value;
  }

  template <class... T>
  void operator()(T&... values) {
    static_assert((detail::isSavable<T>() && ...), "an Archive cannot take this type");
    (take(values), ...);
  }

 private:
  Archive(bool saving, std::string_view bytes) : saving_(saving), unread_(bytes) {}

  template <class T>
  void take(T& value) {
    if constexpr (detail::SerializesItself<T>) {
      value.serialize(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      takeBytes(&value, sizeof value);
    } else if constexpr (requires { typename T::mapped_type; }) {
      auto entry = value.begin();
      for (std::uint64_t left = takeCount(value.size()); left > 0; --left) {
        typename T::key_type key = saving_ ? entry++->first : typename T::key_type{};
        take(key);
        take(value[key]);
      }
    } else {
      value.resize(takeCount(value.size()));
      if constexpr (std::is_arithmetic_v<typename T::value_type>) {
        takeBytes(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (auto& item : value) take(item);
      }
    }
  }

  std::uint64_t takeCount(std::uint64_t count) {
    take(count);
    if (!saving_) require(count);
    return count;
  }

  void takeBytes(void* data, std::size_t bytes) {
    if (saving_) {
      saved_.append(static_cast<const char*>(data), bytes);
    } else if (bytes > 0) {
      require(bytes);
      std::memcpy(data, unread_.data(), bytes);
      unread_.remove_prefix(bytes);
    }
  }

  void require(std::uint64_t bytes) const {
    if (bytes > unread_.size()) throw std::runtime_error("the saved state does not fit the type that reads it");
  }

  bool saving_;
  std::string saved_;
  std::string_view unread_;
};

}  // namespace pixreco
