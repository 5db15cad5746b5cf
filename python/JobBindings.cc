#include "BackgroundJob.h"
#include "Bindings.h"
#include "GivenPixels.h"

namespace pixreco::python {
namespace {

/// YAML comes as bytes, because a file's name in it need not be UTF-8.
std::string stringOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::shared_ptr<detail::GivenSource> sourceOfPixels(const Array<std::uint16_t>& module, const Array<std::uint16_t>& row,
                                                    const Array<std::uint16_t>& col, const Array<std::uint16_t>& adc,
                                                    const Array<std::uint64_t>& numbers,
                                                    const Array<std::int64_t>& offsets) {
  HostTable<Pixels> table;
  const View<Pixels> all = table.builder().resize(adc.size());
  for (std::uint32_t i = 0; i < all.rows(); ++i) all.set(i, {module(i), row(i), col(i), adc(i)});
  return std::make_shared<GivenPixels>(std::move(table), std::span(numbers.data(), numbers.size()),
                                       std::span(offsets.data(), offsets.size()));
}

bool waitWithoutGil(BackgroundJob& job) {
  const nb::gil_scoped_release released;
  return job.wait();
}

/// Gives None at the end of the job.
nb::object nextEvents(BackgroundJob& job) {
  while (!waitWithoutGil(job)) {
    const bool interrupted = PyErr_CheckSignals() != 0;
    if (interrupted) throw nb::python_error();
  }
  std::optional<Events> events = job.take();
  if (!events) return nb::none();
  return toPython(std::move(*events));
}

}  // namespace

void bindJobs(nb::module_& module) {
  using detail::Configuration;

  nb::class_<Configuration>(module, "Configuration")
      .def_static("of_file", [](const std::filesystem::path& file) { return Configuration(file); })
      .def_static("of_yaml", [](const nb::bytes& yaml) { return Configuration(stringOf(yaml), "<dict>"); })
      .def("set", [](Configuration& self, const nb::bytes& assignment) { self.set(stringOf(assignment)); })
      .def("remove_option", &Configuration::removeOption);

  nb::class_<detail::GivenSource>(module, "GivenSource").def_static("of_pixels", sourceOfPixels);

  nb::enum_<Delivery>(module, "Delivery").value("NOTHING", Delivery::Nothing).value("BATCHES", Delivery::Batches);

  nb::class_<BackgroundJob>(module, "Job")
      .def_static("start", &BackgroundJob::start, nb::arg("configuration"), nb::arg("delivery"),
                  nb::arg("source").none(), withoutGil)
      .def("next", nextEvents)
      .def("stop", &BackgroundJob::stop, withoutGil)
      .def("report", [](const BackgroundJob& job) { return textOf(detail::reportJson(job.outcome())); });
}

}  // namespace pixreco::python
