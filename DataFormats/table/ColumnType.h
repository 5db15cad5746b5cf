// The types that a table's column can have. All that is known about them is in this file.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace pixreco {

enum class ColumnType : std::uint8_t { Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float, Double };

enum class NumberKind : std::uint8_t { Boolean, Signed, Unsigned, FloatingPoint };

struct ColumnTraits {
  ColumnType type;
  const char* name;  ///< as the manual and the provenance spell it
  NumberKind kind;
  std::uint32_t width;  ///< bytes for each value
};

// clang-format off
inline constexpr ColumnTraits columnTraits[] = {
    {ColumnType::Bool,   "bool", NumberKind::Boolean,       1},
    {ColumnType::Int8,   "i8",   NumberKind::Signed,        1},
    {ColumnType::UInt8,  "u8",   NumberKind::Unsigned,      1},
    {ColumnType::Int16,  "i16",  NumberKind::Signed,        2},
    {ColumnType::UInt16, "u16",  NumberKind::Unsigned,      2},
    {ColumnType::Int32,  "i32",  NumberKind::Signed,        4},
    {ColumnType::UInt32, "u32",  NumberKind::Unsigned,      4},
    {ColumnType::Int64,  "i64",  NumberKind::Signed,        8},
    {ColumnType::UInt64, "u64",  NumberKind::Unsigned,      8},
    {ColumnType::Float,  "f32",  NumberKind::FloatingPoint, 4},
    {ColumnType::Double, "f64",  NumberKind::FloatingPoint, 8},
};

/// Calls `use` with a zero of the column's C++ type.
template <class Use>
decltype(auto) visitType(ColumnType type, Use use) {
  switch (type) {
    case ColumnType::Bool:   return use(bool{});
    case ColumnType::Int8:   return use(std::int8_t{});
    case ColumnType::UInt8:  return use(std::uint8_t{});
    case ColumnType::Int16:  return use(std::int16_t{});
    case ColumnType::UInt16: return use(std::uint16_t{});
    case ColumnType::Int32:  return use(std::int32_t{});
    case ColumnType::UInt32: return use(std::uint32_t{});
    case ColumnType::Int64:  return use(std::int64_t{});
    case ColumnType::UInt64: return use(std::uint64_t{});
    case ColumnType::Float:  return use(float{});
    case ColumnType::Double: break;
  }
  return use(double{});
}
// clang-format on

constexpr const ColumnTraits& traitsOf(ColumnType type) {
  for (const ColumnTraits& traits : columnTraits) {
    if (traits.type == type) return traits;
  }
  throw std::invalid_argument("there is no such column type");
}

constexpr const char* nameOf(ColumnType type) { return traitsOf(type).name; }

/// The type that nameOf() calls so, if there is one.
constexpr std::optional<ColumnType> findColumnType(std::string_view name) {
  for (const ColumnTraits& traits : columnTraits) {
    if (traits.name == name) return traits.type;
  }
  return std::nullopt;
}

/// The type for numbers of this kind and this many bytes, if there is one.
constexpr std::optional<ColumnType> findColumnType(NumberKind kind, std::size_t width) {
  for (const ColumnTraits& traits : columnTraits) {
    if (traits.kind == kind && traits.width == width) return traits.type;
  }
  return std::nullopt;
}

namespace detail {

template <class T>
constexpr NumberKind numberKind() {
  if (std::is_same_v<T, bool>) return NumberKind::Boolean;
  if (std::is_floating_point_v<T>) return NumberKind::FloatingPoint;
  return std::is_signed_v<T> ? NumberKind::Signed : NumberKind::Unsigned;
}

/// The column type that holds a C++ type.
template <class T>
constexpr ColumnType columnType() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a column holds numbers of up to 64 bits");
  constexpr ColumnType type = *findColumnType(numberKind<T>(), sizeof(T));
  return type;
}

}  // namespace detail
}  // namespace pixreco
