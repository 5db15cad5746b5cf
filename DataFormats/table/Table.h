#pragma once

#include <pixreco/DataFormats/table/detail/Columns.h>

/// Declares a table, a structure of arrays in one buffer, by its columns: (type, name, unit, meaning).
///
///     PIXRECO_TABLE(Points, (float, x, "cm", "Abscissa"), (float, y, "cm", "Ordinate"));
///
/// Points::Row is a struct with those fields. A View<Points> has x() for the column and x(i) for one value.
/// In a Debug build, a row past the end is an error.
#define PIXRECO_TABLE(Name, ...)                                                                                \
  struct Name {                                                                                                 \
    struct Row {                                                                                                \
      PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_FIELD, __VA_ARGS__)                                                    \
    };                                                                                                          \
    struct Packed {                                                                                             \
      PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_BYTES, __VA_ARGS__)                                                    \
    };                                                                                                          \
    static constexpr ::pixreco::ColumnInfo columns[] = {PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_INFO, __VA_ARGS__)}; \
    static constexpr ::pixreco::TableInfo info{#Name, columns};                                                 \
    template <bool ReadOnly>                                                                                    \
    struct Accessors {                                                                                          \
      PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_ACCESS, __VA_ARGS__)                                                   \
      PIXRECO_INLINE Row operator[](std::size_t row_) const {                                                   \
        return {PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_LOAD, __VA_ARGS__)};                                         \
      }                                                                                                         \
      PIXRECO_INLINE void set(std::size_t row_, const Row& values_) const {                                     \
        PIXRECO_DETAIL_EACH(PIXRECO_DETAIL_STORE, __VA_ARGS__)                                                  \
      }                                                                                                         \
      ::pixreco::detail::Extent extent_;                                                                        \
    };                                                                                                          \
  }

namespace pixreco {

template <class T>
concept Table = std::is_same_v<decltype(T::info), const TableInfo>;

/// Rows of a table, in host or device memory. It owns nothing and is passed by value, also to kernels.
/// A View<const T> is read-only.
template <class T>
struct View : T::template Accessors<std::is_const_v<T>> {
  View() = default;
  PIXRECO_INLINE explicit View(detail::Extent extent) { this->extent_ = extent; }

  template <class Writable>
    requires std::is_same_v<const Writable, T>
  PIXRECO_INLINE View(View<Writable> writable) : View(writable.extent_) {}

  PIXRECO_INLINE std::uint32_t rows() const { return this->extent_.rows; }
  /// `count` of the rows, beginning with `first`.
  PIXRECO_INLINE View slice(std::uint32_t first, std::uint32_t count) const {
    PIXRECO_DETAIL_CHECK_RANGE(first, count, rows(), "row", "the table that is sliced");
    return View(this->extent_.slice(first, count));
  }
};

/// A number for each event is a table with one column and one row an event.
template <class Number>
PIXRECO_TABLE(Scalar, (Number, value, "", "The value"));

}  // namespace pixreco
