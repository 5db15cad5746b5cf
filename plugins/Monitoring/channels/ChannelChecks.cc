#include "ChannelChecks.h"

#include <fmt/format.h>

#include <stdexcept>

#include <pixreco/framework/OutputFile.h>

#include "../DigiModules.h"
#include "../HighestOf.h"

namespace pixreco::monitoring {
namespace {

constexpr const char* badChipsName = "badChips.csv";
constexpr const char* noisyPixelsName = "noisyPixels.csv";

bool hasChips(const Geometry& geometry) { return geometry.sensors() == Geometry::Sensors::Phase1; }

}  // namespace

ChannelChecks::ChannelChecks(Analyzer* owner, const std::optional<Layout>& layout)
    : layout_(layout),
      chips_(owner, "chips", false, "Draw the chips of a Phase-1 detector, and list the dead and the hot ones"),
      pixels_(owner, "pixels", false, "Count the digis in every pixel, and list the hot ones"),
      masks_(owner, "masks", std::nullopt,
             "A folder for badChips.csv and noisyPixels.csv; it switches chips and pixels on"),
      chipCounts_(owner, [this] { return wantsChips() ? &detector() : nullptr; }),
      pixelCounts_(owner),
      pixelCountsArePrepared_(owner, [this](const Conditions&) { return preparePixelCounts(); }) {}

const char* ChannelChecks::hostOnlyParameter() const {
  if (*masks_) return "masks";
  return *pixels_ ? "pixels" : nullptr;
}

const Geometry& ChannelChecks::detector() const {
  if (!layout_) throw std::logic_error("the detector is not known yet");
  return layout_->geometry;
}

bool ChannelChecks::wantsChips() const { return (*chips_ || *masks_) && hasChips(detector()); }

bool ChannelChecks::preparePixelCounts() {
  if (pixelCounts_.isOn() || !(*pixels_ || *masks_)) return true;
  const std::uint64_t pixels = PixelCounts::pixelsIn(detector());
  if (pixels > PixelCounts::mostPixels) {
    const std::string cause = fmt::format("at most {} pixels can be counted, not {}", PixelCounts::mostPixels, pixels);
    if (*masks_) masks_.fail(cause);
    pixels_.fail(cause);
  }
  pixelCounts_.switchOn(detector());
  return true;
}

void ChannelChecks::beginJob(const JobInfo& job) {
  job_ = &job;
  if (!*masks_) return;
  if ((*masks_)->empty()) masks_.fail("give a folder, such as . for the current one");
  folder_ = job.pathForShard(std::filesystem::path(**masks_) / "");
  // A wrong path should show now, and not after hours.
  for (const char* name : {badChipsName, noisyPixelsName}) const OutputFile trial(folder_ / name, job);
}

void ChannelChecks::check(View<const Digis> digis) const {
  if (!chipCounts_.isOn() && !pixelCounts_.isOn()) return;
  const Geometry& geometry = detector();
  if (hasChips(geometry) && highestOf(digis.xx()) < phase1::rows && highestOf(digis.yy()) < phase1::columns) return;

  const DigiModules modules(geometry, Memory::Host);
  for (std::uint32_t row = 0; row < digis.rows(); ++row) {
    const std::uint32_t module = modules.of(digis, row);
    if (module == DigiModules::none) continue;
    const ModuleShape& shape = geometry.shapes()[module];
    if (digis.xx(row) >= shape.rows || digis.yy(row) >= shape.columns) throw std::runtime_error(digiOutsideModule);
  }
}

ChannelFindings ChannelChecks::judge(std::uint64_t events, const JobMasks& masks, const Outliers& modules) const {
  ChannelFindings found{detector(), masks, events};
  if (pixelCounts_.isOn()) {
    const HotPixelSearch search = pixelCounts_.search();
    found.pixels = {search.found(), search.digisSureToBeFound()};
  }
  if (!chipCounts_.isOn()) return found;

  std::span<const HotPixel> hotPixels;
  if (found.pixels) hotPixels = found.pixels->hot;
  const ChipVerdicts chips =
      judgeChips({detector(), events, chipCounts_.digis(), chipCounts_.squares(), masks, modules, hotPixels});
  const auto isInHotChip = [&](const HotPixel& pixel) {
    return chips.of(detector(), pixel).kind == ChipVerdict::Kind::Hot;
  };
  if (found.pixels) std::erase_if(found.pixels->hot, isInHotChip);
  found.chips = chips;
  return found;
}

void ChannelChecks::writeMasks(const ChannelFindings& found, Summary& summary) const {
  if (!*masks_) return;
  if (!summary.complete()) {
    summary.warn("No masks were written, since the job has not seen all its events");
    return;
  }
  for (const std::string& doubt : {found.doubtAboutChips(), found.doubtAboutPixels()}) {
    if (!doubt.empty()) summary.warn("The masks may lack some faults. " + doubt);
  }

  std::vector<OutputFile> files;
  files.emplace_back(folder_ / noisyPixelsName, *job_);
  files.back().write(found.noisyPixelsCsv());
  if (found.chips) {
    files.emplace_back(folder_ / badChipsName, *job_);
    files.back().write(found.badChipsCsv());
  }
  // The two masks belong together, so both are checked before either gets its name.
  for (OutputFile& file : files) {
    file.flush();
    file.checkCommit();
  }
  for (OutputFile& file : files) file.commit();
  summary.add("masks", std::filesystem::absolute(folder_).string());
}

}  // namespace pixreco::monitoring
