// What the files of the private module pixreco._native share. pixreco/_native.pyi has the module's types.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "Events.h"

namespace pixreco::python {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Lets other Python threads run during a call.
constexpr nb::call_guard<nb::gil_scoped_release> withoutGil;

void bindDetector(nb::module_& module);
void bindHistograms(nb::module_& module);
void bindJobs(nb::module_& module);
void bindOutputs(nb::module_& module);

/// A Python object that keeps the value alive.
template <class T>
nb::capsule owning(T value) {
  const auto destroy = [](void* held) noexcept { delete static_cast<T*>(held); };
  return {new T(std::move(value)), destroy};
}

/// A read-only NumPy array on memory that `owner` keeps alive.
template <class T>
nb::object arrayOf(std::span<const T> values, nb::handle owner) {
  // NumPy would take a null pointer as a request to allocate.
  static const T placeholder{};
  const T* data = values.empty() ? &placeholder : values.data();
  return nb::cast(nb::ndarray<nb::numpy, const T>(data, {values.size()}, owner));
}

/// A read-only NumPy array that owns the values.
template <class T>
nb::object arrayOf(std::vector<T> values) {
  const std::span<const T> span = values;
  return arrayOf(span, owning(std::move(values)));
}

/// Gives (run, luminosityBlock, event, tables), where each table is (columns, units, offsets).
nb::tuple toPython(Events events);

/// Replaces bytes that are no UTF-8, as in a message that quotes a damaged file.
nb::str textOf(const std::string& text);

}  // namespace pixreco::python
