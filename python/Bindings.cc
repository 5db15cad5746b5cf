#include "Bindings.h"

#include "base/Installation.h"

namespace pixreco::python {
namespace {

nb::tuple tableToPython(Events::Table table, nb::handle owner) {
  const AnyTable rows(table.description.info(), table.rows);
  nb::dict columns;
  nb::dict units;
  for (std::size_t i = 0; i < rows.info().columns.size(); ++i) {
    const ColumnInfo& column = rows.info().columns[i];
    columns[textOf(column.name)] = rows.visit(i, [&](auto values) { return arrayOf(values, owner); });
    units[textOf(column.name)] = textOf(column.unit);
  }
  return nb::make_tuple(columns, units, arrayOf(std::move(table.offsets)));
}

void raiseInPython(const char* type, const std::exception& cause) {
  const nb::object pythonType = nb::module_::import_("pixreco._errors").attr(type);
  PyErr_SetObject(pythonType.ptr(), textOf(cause.what()).ptr());
}

void translateErrors(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const ConfigurationError& cause) {
    raiseInPython("ConfigurationError", cause);
  } catch (const std::runtime_error& cause) {
    raiseInPython("Error", cause);
  }
}

}  // namespace

nb::tuple toPython(Events events) {
  std::vector<std::uint32_t> runs;
  std::vector<std::uint32_t> luminosityBlocks;
  std::vector<std::uint64_t> numbers;
  for (const EventId& id : events.ids) {
    runs.push_back(id.run);
    luminosityBlocks.push_back(id.luminosityBlock);
    numbers.push_back(id.event);
  }

  const nb::capsule owner = owning(events.memory);
  nb::dict tables;
  for (Events::Table& table : events.tables) {
    const nb::str name = textOf(table.description.name());
    tables[name] = tableToPython(std::move(table), owner);
  }
  return nb::make_tuple(arrayOf(std::move(runs)), arrayOf(std::move(luminosityBlocks)), arrayOf(std::move(numbers)),
                        tables);
}

nb::str textOf(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace pixreco::python

NB_MODULE(_native, module) {
  nanobind::register_exception_translator(pixreco::python::translateErrors);
  nanobind::set_leak_warnings(false);  // A job that is still held at exit is no leak.

  module.def("version", pixreco::detail::version);
  module.def("prefix", pixreco::detail::installationPrefix);
  pixreco::python::bindDetector(module);
  pixreco::python::bindHistograms(module);
  pixreco::python::bindJobs(module);
  pixreco::python::bindOutputs(module);
}
