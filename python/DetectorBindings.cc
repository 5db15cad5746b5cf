// The functions on which _geometry.py is built.
#include <fmt/format.h>
#include <nanobind/stl/optional.h>

#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/conditions/IdealDetector.h>
#include <pixreco/conditions/Phase1Numbering.h>
#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/conditions/detail/GeometryLines.h>

#include "Bindings.h"
#include "graph/Registry.h"

namespace pixreco::python {
namespace {

/// Whether an output format takes a file of this name. A ROOT file is an output even if this build cannot read it.
bool isOutputName(const std::filesystem::path& path) {
  detail::loadPlugins();
  return path.extension() == ".root" || detail::findFormatType(path.string()) != nullptr;
}

/// `type` is that of the conditions source, and `path` its file or folder.
std::vector<std::string> linesOfGeometry(const std::string& type, const std::filesystem::path& path) {
  if (type == "IdealConditions") return detail::geometryLines(ideal::phase1Geometry());
  if (type == "IdealPhase2Conditions") return detail::geometryLines(ideal::phase2Geometry());
  if (type == "StandaloneConditions") return detail::geometryLines(standalone::readGeometry(path / "cpefast.bin"));
  const GeometryTable table = readGeometryWithIds(path);
  return detail::geometryLines(table.geometry, &table.ids);
}

/// Without a folder, the cabling is the idealised one. The arrays have one length.
nb::dict readoutOfPixels(const std::optional<std::filesystem::path>& folder, const Array<std::uint16_t>& module,
                         const Array<std::uint16_t>& row, const Array<std::uint16_t>& col) {
  const Cabling cabling =
      folder ? standalone::readCabling(*folder / "cablingMap.bin", *folder / "fedIds.bin") : ideal::phase1Cabling();
  constexpr std::int32_t notCabled = -1;
  std::vector<std::int32_t> numbers(module.size(), notCabled);
  std::vector<std::int32_t> feds = numbers;
  std::vector<std::int32_t> links = numbers;
  std::vector<std::int32_t> rocs = numbers;
  for (std::size_t i = 0; i < module.size(); ++i) {
    if (module(i) >= phase1::modules || row(i) >= phase1::rows || col(i) >= phase1::columns)
      throw std::invalid_argument(fmt::format("Phase-1 has no row {}, col {} in module {}", row(i), col(i), module(i)));
    const std::optional<Cabling::Chip> chip = phase1::readoutOf(cabling, module(i), row(i), col(i));
    if (!chip) continue;
    numbers[i] = chip->number;
    feds[i] = chip->fed;
    links[i] = chip->link;
    rocs[i] = chip->roc;
  }
  nb::dict columns;
  columns["chip"] = arrayOf(std::move(numbers));
  columns["fed"] = arrayOf(std::move(feds));
  columns["link"] = arrayOf(std::move(links));
  columns["roc"] = arrayOf(std::move(rocs));
  return columns;
}

}  // namespace

void bindDetector(nb::module_& module) {
  module.def("is_output_name", isOutputName);
  module.def("geometry_lines", linesOfGeometry);
  module.def("readout", readoutOfPixels, nb::arg("folder").none(), nb::arg("module"), nb::arg("row"), nb::arg("col"));
}

}  // namespace pixreco::python
