// The machinery behind PIXRECO_TABLE.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <pixreco/DataFormats/table/ColumnType.h>
#include <pixreco/DataFormats/table/HostDevice.h>
#include <pixreco/DataFormats/table/detail/BoundsCheck.h>

namespace pixreco {

struct ColumnInfo {
  const char* name;
  const char* unit;
  const char* meaning;
  ColumnType type;
  std::uint32_t width;   ///< bytes for each value
  std::uint32_t before;  ///< the sum of the widths of the columns before this one
};

struct TableInfo {
  const char* name;
  std::span<const ColumnInfo> columns;

  /// Whether it is a Scalar, which holds a number for each event.
  constexpr bool isNumber() const { return std::string_view(name) == "Scalar" && columns.size() == 1; }
  constexpr std::size_t rowBytes() const { return columns.back().before + columns.back().width; }
};

namespace detail {

/// Consecutive rows of a table's buffer, in which each column has room for `capacity` values:
///
///     data -> | column 0: capacity values | column 1: capacity values | ...
///                  ^first  ^first + rows
struct Extent {
  std::byte* data = nullptr;
  std::uint32_t capacity = 0;
  std::uint32_t first = 0;
  std::uint32_t rows = 0;

  PIXRECO_INLINE std::byte* column(std::size_t before, std::size_t width) const {
    return data + before * capacity + width * first;
  }
  PIXRECO_INLINE Extent slice(std::uint32_t begin, std::uint32_t count) const {
    return {data, capacity, first + begin, count};
  }
};

/// The capacity for a buffer of at least `rows` rows: an odd multiple of 64, which aligns every column and keeps
/// them out of each other's cache sets. Throws a std::bad_alloc if rows could not be counted in 32 bits.
std::uint32_t capacityFor(std::uint64_t rows);

template <bool ReadOnly, class T>
using Value = std::conditional_t<ReadOnly, const T, T>;

}  // namespace detail
}  // namespace pixreco

// PIXRECO_DETAIL_EACH(f, (a, b), (c, d)) gives f(a, b) f(c, d), for up to 85 entries.
//
// A macro cannot call itself. STEP therefore handles one entry and leaves behind the text of its next call, which the
// preprocessor expands when it scans the result again. The nested RESCAN macros make it scan often enough.
#define PIXRECO_DETAIL_PARENTHESES ()
#define PIXRECO_DETAIL_RESCAN4(...) __VA_ARGS__
#define PIXRECO_DETAIL_RESCAN3(...) \
  PIXRECO_DETAIL_RESCAN4(PIXRECO_DETAIL_RESCAN4(PIXRECO_DETAIL_RESCAN4(PIXRECO_DETAIL_RESCAN4(__VA_ARGS__))))
#define PIXRECO_DETAIL_RESCAN2(...) \
  PIXRECO_DETAIL_RESCAN3(PIXRECO_DETAIL_RESCAN3(PIXRECO_DETAIL_RESCAN3(PIXRECO_DETAIL_RESCAN3(__VA_ARGS__))))
#define PIXRECO_DETAIL_RESCAN(...) \
  PIXRECO_DETAIL_RESCAN2(PIXRECO_DETAIL_RESCAN2(PIXRECO_DETAIL_RESCAN2(PIXRECO_DETAIL_RESCAN2(__VA_ARGS__))))
#define PIXRECO_DETAIL_AGAIN() PIXRECO_DETAIL_STEP
#define PIXRECO_DETAIL_STEP(f, entry, ...) \
  f entry __VA_OPT__(PIXRECO_DETAIL_AGAIN PIXRECO_DETAIL_PARENTHESES(f, __VA_ARGS__))
#define PIXRECO_DETAIL_EACH(f, ...) PIXRECO_DETAIL_RESCAN(PIXRECO_DETAIL_STEP(f, __VA_ARGS__))

// What PIXRECO_TABLE makes of each column: a field of Row, a field of Packed (whose offset is ColumnInfo::before), a
// ColumnInfo, the parts of view[i] and view.set(), and the two accessors.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define PIXRECO_DETAIL_FIELD(type, name, unit, meaning) type name;
#define PIXRECO_DETAIL_BYTES(type, name, unit, meaning) char name[sizeof(type)];
#define PIXRECO_DETAIL_INFO(type, name, unit, meaning) \
  {#name, unit, meaning, ::pixreco::detail::columnType<type>(), sizeof(type), __builtin_offsetof(Packed, name)},
#define PIXRECO_DETAIL_LOAD(type, name, unit, meaning) this->name(row_),
#define PIXRECO_DETAIL_STORE(type, name, unit, meaning) this->name(row_) = values_.name;
#define PIXRECO_DETAIL_ACCESS(type, name, unit, meaning)                                                            \
  PIXRECO_INLINE std::span<::pixreco::detail::Value<ReadOnly, type>> name() const {                                 \
    return {reinterpret_cast<type*>(extent_.column(__builtin_offsetof(Packed, name), sizeof(type))), extent_.rows}; \
  }                                                                                                                 \
  PIXRECO_INLINE ::pixreco::detail::Value<ReadOnly, type>& name(std::size_t row_) const {                           \
    PIXRECO_DETAIL_CHECK_RANGE(row_, 1, extent_.rows, "row", "the column " #name);                                  \
    return reinterpret_cast<type*>(extent_.column(__builtin_offsetof(Packed, name), sizeof(type)))[row_];           \
  }
// NOLINTEND(bugprone-macro-parentheses)
