#include "PixelPlacer.h"

#include <fmt/format.h>

namespace pixreco::input {
namespace {

bool isOnModule(std::uint32_t row, std::uint32_t col, std::uint32_t first, ModuleShape shape) {
  return row >= first && row < first + shape.rows && col >= first && col < first + shape.columns;
}

}  // namespace

void PixelPlacer::place(const PixelBlock::Event& event, const View<Pixels>& pixels) const {
  if (event.problem) std::rethrow_exception(event.problem);
  const std::span<const PixelBlock::Pixel> inFile = event.pixels();
  std::uint32_t next = 0;
  for (const PixelBlock::Stretch& stretch : event.stretches()) {
    const std::uint16_t module = moduleOf(stretch);
    const ModuleShape shape = geometry.shapes()[module];
    for (std::uint32_t i = 0; i < stretch.pixels; ++i) {
      const PixelBlock::Pixel& pixel = inFile[next];
      if (!isOnModule(pixel.row, pixel.col, firstIndex, shape))
        stretch.file->failAt(stretch.firstLine + i, whyOutside(pixel, module));
      const auto row = static_cast<std::uint16_t>(pixel.row - firstIndex);
      const auto col = static_cast<std::uint16_t>(pixel.col - firstIndex);
      pixels.set(next, {module, row, col, pixel.adc});
      ++next;
    }
  }
}

std::optional<std::uint32_t> PixelPlacer::moduleWithId(std::uint64_t id) const {
  if (ids != nullptr) return ids->moduleOf(id);
  if (id > UINT32_MAX) return std::nullopt;
  return geometry.moduleOf(static_cast<std::uint32_t>(id));
}

std::uint16_t PixelPlacer::moduleOf(const PixelBlock::Stretch& stretch) const {
  if (stretch.file->hasDetIds) {
    if (const std::optional<std::uint32_t> module = moduleWithId(stretch.module)) return *module;
    stretch.file->failAt(stretch.firstLine, fmt::format("no module of the geometry has the detId {}", stretch.module));
  }
  const std::size_t modules = geometry.shapes().size();
  if (stretch.module < modules) return stretch.module;

  std::string cause = fmt::format("the geometry has no module {}; its last is {}", stretch.module, modules - 1);
  if (moduleWithId(stretch.module)) cause += ". If that is a detector id, name its column as detId in source.columns";
  stretch.file->failAt(stretch.firstLine, cause);
}

std::string PixelPlacer::whyOutside(const PixelBlock::Pixel& pixel, std::uint16_t module) const {
  const ModuleShape shape = geometry.shapes()[module];
  std::string cause =
      fmt::format("row {}, col {} is outside module {}, which has {} rows and {} columns, counted from {}", pixel.row,
                  pixel.col, module, shape.rows, shape.columns, firstIndex);
  const std::uint32_t otherIndex = 1 - firstIndex;
  if (isOnModule(pixel.row, pixel.col, otherIndex, shape)) {
    cause += fmt::format(". If the file counts from {0}, use --set source.firstIndex={0}", otherIndex);
  } else if (isOnModule(pixel.col, pixel.row, firstIndex, shape)) {
    cause += ". Rows and columns may be swapped";
  }
  return cause;
}

}  // namespace pixreco::input
