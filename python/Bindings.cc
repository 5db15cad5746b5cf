// The private module pixreco._native. pixreco/_native.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <pixreco/DataFormats/Digis.h>

#include "BackgroundJob.h"
#include "base/Installation.h"

namespace pixreco::python {
namespace {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A Python object that keeps the value alive.
template <class T>
nb::capsule owning(T value) {
  return {new T(std::move(value)), [](void* held) noexcept { delete static_cast<T*>(held); }};
}

template <class T>
nb::object arrayOf(std::span<const T> values, nb::handle owner) {
  static const T nothing{};  // NumPy takes a null pointer as a request to allocate
  return nb::cast(nb::ndarray<nb::numpy, const T>(values.empty() ? &nothing : values.data(), {values.size()}, owner));
}

template <class T>
nb::object arrayOf(std::vector<T> values) {
  const std::span<const T> span = values;
  return arrayOf(span, owning(std::move(values)));
}

nb::tuple idsOf(const std::vector<EventId>& ids) {
  const auto column = [&]<class T>(T EventId::* member) {
    std::vector<T> values;
    for (const EventId& id : ids) values.push_back(id.*member);
    return arrayOf(std::move(values));
  };
  return nb::make_tuple(column(&EventId::run), column(&EventId::luminosityBlock), column(&EventId::event));
}

nb::tuple tableOf(const AnyTable& table, std::vector<std::int64_t> offsets, nb::handle owner) {
  nb::dict columns, units;
  for (std::size_t i = 0; i < table.info().columns.size(); ++i) {
    const ColumnInfo& column = table.info().columns[i];
    columns[column.name] = table.visit(i, [&](auto values) { return arrayOf(values, owner); });
    units[column.name] = column.unit;
  }
  return nb::make_tuple(columns, units, arrayOf(std::move(offsets)));
}

nb::object nextEvents(BackgroundJob& running) {
  while (!(nb::gil_scoped_release(), running.wait())) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  std::optional<Events> events = running.take();
  if (!events) return nb::none();
  const nb::capsule owner = owning(std::pair(running.job(), events->memory));
  nb::dict tables;
  for (std::size_t i = 0; i < events->tables.size(); ++i) {
    const StoredTable& table = running.job()->tables()[i];
    tables[table.name().c_str()] = tableOf({table.info(), events->tables[i]}, std::move(events->offsets[i]), owner);
  }
  return nb::make_tuple(idsOf(events->ids), tables);
}

/// The offsets must rise, and lie within the columns.
std::shared_ptr<detail::GivenSource> givenPixels(const Array<std::uint16_t>& module, const Array<std::uint16_t>& row,
                                                 const Array<std::uint16_t>& col, const Array<std::uint16_t>& adc,
                                                 const Array<std::int64_t>& offsets) {
  auto source = std::make_shared<detail::GivenSource>();
  for (std::size_t event = 0; event + 1 < offsets.size(); ++event) {
    const auto pixels = std::make_shared<HostTable<Pixels>>();
    for (std::int64_t i = offsets(event); i < offsets(event + 1); ++i)
      pixels->builder().append({module(i), row(i), col(i), adc(i)});
    source->beginEvent({.event = event + 1});
    source->add<Pixels>("pixels",
                        [pixels](Event& to, const Output<Pixels>& output) { to.borrow(output, pixels->view()); });
  }
  return source;
}

nb::tuple readTable(detail::StoredOutput& output, std::size_t table, std::size_t first, std::size_t end) {
  const auto all = std::make_shared<detail::HostStorage>(output.tables().at(table).info());
  const AnyTableBuilder builder(*all);
  std::vector<std::int64_t> offsets = {0};
  {
    const nb::gil_scoped_release released;
    for (std::size_t event = first; event < std::min(end, output.events().size()); ++event) {
      const AnyTable rows = output.read(event, table);
      builder.resize(offsets.emplace_back(offsets.back() + rows.rows()));
      for (std::size_t i = 0; i < rows.info().columns.size(); ++i)
        std::ranges::copy(rows.bytes(i), builder.bytes(i).last(rows.bytes(i).size()).begin());
    }
  }
  return tableOf(builder.view(), std::move(offsets), owning(std::pair(output.tables()[table], all)));
}

/// A message may quote bytes of a damaged file, or a file's name.
nb::str textOf(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void translateErrors(const std::exception_ptr& error, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& cause) {
    PyErr_SetObject(nb::module_::import_("pixreco._errors").attr(type).ptr(), textOf(cause.what()).ptr());
  };
  try {
    std::rethrow_exception(error);
  } catch (const ConfigurationError& cause) {
    raise("ConfigurationError", cause);
  } catch (const std::runtime_error& cause) {
    raise("Error", cause);
  }
}

}  // namespace
}  // namespace pixreco::python

NB_MODULE(_native, module) {
  using namespace pixreco;
  using namespace pixreco::python;
  using detail::Configuration, detail::StoredOutput;
  constexpr nb::call_guard<nb::gil_scoped_release> withoutGil;

  nb::register_exception_translator(translateErrors);
  nb::set_leak_warnings(false);  // a job that is still held at exit is no leak
  module.def("version", detail::version);
  module.def("prefix", detail::installationPrefix);

  nb::class_<Configuration>(module, "Configuration")
      .def(nb::init<const std::filesystem::path&>())
      .def(nb::init<const std::string&, const std::string&>())
      .def("set", &Configuration::set)
      .def("remove_option", &Configuration::removeOption);

  nb::class_<detail::GivenSource>(module, "GivenSource").def_static("of_pixels", givenPixels);

  nb::class_<BackgroundJob>(module, "Job")
      .def(nb::init<Configuration, bool, std::shared_ptr<detail::GivenSource>>(), nb::arg("configuration"),
           nb::arg("wants_events"), nb::arg("source").none(), withoutGil)
      .def("next", nextEvents)
      .def("stop", &BackgroundJob::stop, withoutGil)
      .def("report", [](const BackgroundJob& job) { return detail::reportJson(job.outcome()); });

  nb::class_<StoredOutput>(module, "Output")
      .def(
          "__init__",
          [](StoredOutput* self, const std::filesystem::path& path) {
            detail::loadPlugins();
            new (self) StoredOutput(path);
          },
          withoutGil)
      .def("provenance", [](const StoredOutput& output) { return textOf(output.metadata().provenance); })
      .def("read", readTable)
      .def("ids",
           [](const StoredOutput& output) {
             std::vector<EventId> ids;
             for (const StoredEvent& event : output.events()) ids.push_back(event.id);
             return idsOf(ids);
           })
      .def("tables", [](const StoredOutput& output) {
        std::vector<std::string> names;
        for (const StoredTable& table : output.tables()) names.push_back(table.name());
        return names;
      });
}
