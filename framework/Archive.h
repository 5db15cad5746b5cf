#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace pixreco {

class Archive;

namespace detail {

template <class T>
concept SerializesItself = requires(T& value, Archive& archive) { value.serialize(archive); };

template <class T>
concept MapLike = requires { typename T::mapped_type; };

template <class T>
concept VectorLike = requires(T& list) {
  list.resize(0);
  list.data();
};

template <class T>
constexpr bool isSavable() {
  if constexpr (SerializesItself<T> || std::is_trivially_copyable_v<T>) {
    return !std::is_pointer_v<T>;
  } else if constexpr (MapLike<T>) {
    return isSavable<typename T::key_type>() && isSavable<typename T::mapped_type>();
  } else if constexpr (VectorLike<T>) {
    return isSavable<typename T::value_type>();
  } else {
    return false;
  }
}

template <class T>
constexpr bool makeFromZeros() {
  [[maybe_unused]] const T value = std::bit_cast<T>(std::array<unsigned char, sizeof(T)>{});
  return true;
}

/// Whether a type's bytes mean the same in another process, because it is made only of numbers and enums.
///
/// The compiler can tell: the standard lets std::bit_cast run at compile time only for a type that has no pointer,
/// reference or union anywhere in it. That test is slow for a large struct, which is therefore trusted.
/// GCC 12 does not look into a struct's arrays.
template <class T>
constexpr bool holdsOnlyNumbers() {
  constexpr std::size_t largestTested = 4096;
  if constexpr (std::is_array_v<T>) {
    return holdsOnlyNumbers<std::remove_all_extents_t<T>>();
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || sizeof(T) > largestTested) {
    return true;
  } else {
    return requires { typename std::bool_constant<makeFromZeros<T>()>; };
  }
}

/// Warns that a type is saved as its bytes although it may hold a pointer.
void warnOfPointers(const std::type_info& type);

}  // namespace detail

/// Saves values as bytes, or reads them back. It takes numbers, structs and arrays of numbers, strings, vectors and
/// maps. Any other type lists its members in `void serialize(Archive& archive) { archive(a, b, c); }`.
///
/// A struct that may hold a pointer, such as a std::string_view, is saved as its bytes too, but with a warning.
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

  // Each take() either saves its argument or overwrites it with what was saved.

  template <class T>
  void take(T& value) {
    if constexpr (detail::SerializesItself<T>) {
      value.serialize(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      if constexpr (!detail::holdsOnlyNumbers<T>()) detail::warnOfPointers(typeid(T));
      takeBytes(&value, sizeof value);
    } else if constexpr (detail::MapLike<T>) {
      takeMap(value);
    } else {
      takeVector(value);
    }
  }

  template <class Map>
  void takeMap(Map& map) {
    const std::uint64_t entries = takeCount(map.size());
    if (saving_) {
      for (auto&& entry : map) {
        typename Map::key_type key = entry.first;
        take(key);
        take(entry.second);
      }
      return;
    }
    for (std::uint64_t i = 0; i < entries; ++i) {
      typename Map::key_type key{};
      take(key);
      take(map[key]);
    }
  }

  template <class Vector>
  void takeVector(Vector& vector) {
    using Item = typename Vector::value_type;
    vector.resize(takeCount(vector.size()));
    if constexpr (std::is_arithmetic_v<Item>) {
      takeBytes(vector.data(), vector.size() * sizeof(Item));
    } else {
      for (auto& item : vector) take(item);
    }
  }

  std::uint64_t takeCount(std::uint64_t count) {
    take(count);
    // Every item takes at least a byte, so a damaged count is caught before memory is allocated for it.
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
