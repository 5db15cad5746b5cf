#include "ChipVerdicts.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <map>

#include <pixreco/conditions/Phase1Numbering.h>

#include "../Layout.h"
#include "ChipCounts.h"

namespace pixreco::monitoring {
namespace {

using ChipKind = ChipVerdict::Kind;

/// The standard deviations by which a chip must stand out.
constexpr double significance = 6;
/// How many times busier than its peers a good chip may be. The beam is not at the detector's centre.
constexpr double hotChipFactor = 3;
/// If more than 1 % of a hot chip's pixels are hot, the chip is listed in their place.
constexpr std::size_t mostHotPixelsInChip = phase1::chipRows * phase1::chipColumns / 100;
constexpr std::size_t fewestPeerChips = 4;

/// The chips of a group differ only in their azimuth, so they see about the same particles.
struct PeerGroup {
  auto operator<=>(const PeerGroup&) const = default;

  std::uint32_t layer, moduleInLadder, ring, panel;
  std::uint32_t chipsFurtherIn;  ///< between the chip and its module's end at the lower |z| or r
};

PeerGroup peerGroupOf(const ModuleGeometry& module, const phase1::ModulePlace& place, std::uint32_t chip) {
  constexpr std::uint32_t lastChipInRow = phase1::columns / phase1::chipColumns - 1;
  const std::uint32_t chipsToTheLeft = phase1::originOfChip(module.detId, chip).column / phase1::chipColumns;
  return {module.layer, place.module, place.ring, place.panel,
          columnsRunOutwards(module) ? chipsToTheLeft : lastChipInRow - chipsToTheLeft};
}

std::uint32_t chipIndexOfPixel(const Geometry& geometry, const HotPixel& pixel) {
  return chipIndexOf(pixel.module, phase1::chipOf(geometry.modules()[pixel.module].detId, pixel.row, pixel.column));
}

double upperQuartile(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * 3 / 4];
}

class ChipJudge {
 public:
  explicit ChipJudge(const ChipEvidence& evidence) : evidence_(evidence) {
    for (const HotPixel& pixel : evidence.hotPixels) {
      HotPixelsInChip& inChip = hotPixels_[chipIndexOfPixel(evidence.geometry, pixel)];
      ++inChip.pixels;
      inChip.digis += static_cast<double>(pixel.digis);
    }
  }

  void judgeGroup(const std::vector<std::uint32_t>& group, ChipVerdicts& verdicts) const {
    if (evidence_.events < ChipVerdicts::fewestEvents || group.size() < fewestPeerChips) {
      verdicts.tooQuietToTell += group.size();
      return;
    }
    std::vector<double> digis;
    std::vector<double> distancesFromZero;
    for (const std::uint32_t chip : group) {
      digis.push_back(digisOf(chip));
      distancesFromZero.push_back(digisOf(chip) / uncertaintyOf(chip));
    }
    const double usualDigis = upperQuartile(digis);
    const double usualDistance = upperQuartile(distancesFromZero);
    const bool canTellDead = usualDistance >= significance;
    if (!canTellDead) noteTooQuiet(group.size(), usualDistance, verdicts);

    for (const std::uint32_t chip : group) {
      ChipVerdict& verdict = verdicts.chips[chip];
      verdict.usualDigis = static_cast<std::uint64_t>(usualDigis);
      if (canTellDead && verdict.digis == 0) verdict.kind = ChipKind::Dead;
      if (isHot(chip, usualDigis)) verdict.kind = ChipKind::Hot;
    }
  }

 private:
  struct HotPixelsInChip {
    std::size_t pixels = 0;
    double digis = 0;
  };

  double digisOf(std::uint32_t chip) const { return static_cast<double>(evidence_.digis.count(chip)); }

  /// The standard deviation of a chip's digis in the whole job, from their spread between events. It is taken to be no
  /// less than if they came one by one. One large cluster adds as much to this as to the digis.
  double uncertaintyOf(std::uint32_t chip) const {
    const double sum = digisOf(chip);
    const auto squares = static_cast<double>(evidence_.squares.count(chip));
    const double variance = squares - sum * sum / static_cast<double>(evidence_.events);
    return std::sqrt(std::max({variance, sum, 1.}));
  }

  bool isHot(std::uint32_t chip, double usualDigis) const {
    double digis = digisOf(chip);
    const auto hot = hotPixels_.find(chip);
    if (hot != hotPixels_.end() && hot->second.pixels <= mostHotPixelsInChip) digis -= hot->second.digis;
    return digis > hotChipFactor * usualDigis + significance * uncertaintyOf(chip);
  }

  /// The distance from zero grows with the square root of the events.
  void noteTooQuiet(std::size_t chips, double usualDistance, ChipVerdicts& verdicts) const {
    verdicts.tooQuietToTell += chips;
    if (usualDistance == 0) return;
    const double needed = static_cast<double>(evidence_.events) * std::pow(significance / usualDistance, 2);
    verdicts.eventsNeeded = std::max(verdicts.eventsNeeded, static_cast<std::uint64_t>(std::ceil(needed)));
  }

  const ChipEvidence& evidence_;
  std::map<std::uint32_t, HotPixelsInChip> hotPixels_;
};

/// These need no peers of their own, which may all be dead too.
void markChipsOfDeadModules(const Outliers& modules, ChipVerdicts& verdicts) {
  for (const Outlier& dead : modules.dead) {
    if (std::sqrt(dead.expectedHits) < significance) continue;
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      ChipVerdict& verdict = verdicts.chips[chipIndexOf(dead.module, chip)];
      if (verdict.kind == ChipKind::Masked) continue;
      verdict.kind = ChipKind::Dead;
      verdict.usualDigis = dead.usualDigis / phase1::chipsPerModule;
    }
  }
}

/// Chips that are known to be silent are left out.
std::map<PeerGroup, std::vector<std::uint32_t>> peerGroups(const Geometry& geometry, const ChipVerdicts& verdicts) {
  std::map<PeerGroup, std::vector<std::uint32_t>> groups;
  for (std::uint32_t index = 0; index < geometry.modules().size(); ++index) {
    const ModuleGeometry& module = geometry.modules()[index];
    const phase1::ModulePlace place = phase1::placeOf(module.detId).value_or(phase1::ModulePlace{});
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      if (verdicts.chips[chipIndexOf(index, chip)].kind == ChipKind::Good)
        groups[peerGroupOf(module, place, chip)].push_back(chipIndexOf(index, chip));
    }
  }
  return groups;
}

}  // namespace

const ChipVerdict& ChipVerdicts::of(const Geometry& geometry, const HotPixel& pixel) const {
  return chips[chipIndexOfPixel(geometry, pixel)];
}

std::vector<ChipVerdict> ChipVerdicts::ofKind(ChipVerdict::Kind kind) const {
  std::vector<ChipVerdict> chosen;
  for (const ChipVerdict& verdict : chips) {
    if (verdict.kind == kind) chosen.push_back(verdict);
  }
  return chosen;
}

ChipVerdicts judgeChips(const ChipEvidence& evidence) {
  ChipVerdicts verdicts;
  for (std::uint32_t module = 0; module < evidence.geometry.modules().size(); ++module) {
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      const std::uint64_t digis = evidence.digis.count(chipIndexOf(module, chip));
      const bool isMasked = digis == 0 && evidence.masks.hasChip(module, chip);
      verdicts.chips.push_back({module, chip, digis, 0, isMasked ? ChipKind::Masked : ChipKind::Good});
    }
  }
  if (evidence.masks.chips.regional) return verdicts;

  markChipsOfDeadModules(evidence.modules, verdicts);
  const ChipJudge judge(evidence);
  for (const auto& [where, group] : peerGroups(evidence.geometry, verdicts)) judge.judgeGroup(group, verdicts);
  return verdicts;
}

}  // namespace pixreco::monitoring
