#include "PlainReconstruction.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "RecHits/src/Azimuth.h"

namespace pixreco::test {
namespace {

constexpr std::uint16_t removed = 65534;
constexpr Digis::Row nothing{removed, 0, 0, 0, -9999, 0, 0};

void addDigi(Tables& out, const PlainOptions& options, int module, int x, int y, int adc, std::uint32_t detId,
             std::optional<int> charge) {
  if (options.noisy.contains({module, x, y})) charge.reset();
  const auto narrow = [](int value) { return static_cast<std::uint16_t>(value); };
  out.digis.builder().append({charge ? narrow(module) : removed, narrow(x), narrow(y), narrow(charge.value_or(0)),
                              -9999, x | y << 11 | static_cast<std::uint32_t>(std::min(adc, 1023)) << 22, detId});
}

void unpackWord(Tables& out, const Detector& detector, const PlainOptions& options, std::uint32_t fed,
                std::uint32_t word) {
  const std::uint32_t link = word >> 26, roc = word >> 21 & 31;
  const auto chipAt = [&](std::uint32_t number) -> const Cabling::Chip* {
    for (const Cabling::Chip& chip : detector.cabling.chipsOnLink(fed, link)) {
      if (chip.roc == number) return &chip;
    }
    return nullptr;
  };
  const std::uint32_t owner = chipAt(1) != nullptr ? chipAt(1)->detId : noDetector;
  const auto noPixel = [&](std::uint32_t type, std::uint32_t detId) {
    if (type != 0) out.errors.builder().append({fed, type, detId, word});
    out.digis.builder().append(nothing);
  };
  if (word == 0 || roc == 26 || roc == 27) return noPixel(0, 0);
  if (roc == 25) return noPixel(owner != noDetector ? 25 : 0, owner);
  if (roc == 28 || roc == 31) return noPixel(roc, owner);
  if (roc == 29) return noPixel((word >> 20 & 1) == 1 ? 29 : 0, owner);
  if (roc == 30) return noPixel((word >> 8 & 15) == 1 ? 40 : (word >> 8 & 15) == 8 ? 30 : 0, owner);
  const Cabling::Chip* chip = chipAt(roc);
  if (chip == nullptr) return noPixel(36, owner);
  if ((chip->bad && options.useQuality) || chip->skipped || (options.region && !options.region->contains(chip->module)))
    return noPixel(0, 0);

  const bool barrel = (chip->detId >> 25 & 7) == 1, layer1 = barrel && (chip->detId >> 20 & 15) == 1;
  const int pxid = word >> 8 & 255, dcol = word >> 16 & 31, k = chip->number, adc = word & 255;
  const int r = layer1 ? word >> 8 & 127 : 80 - pxid / 2, c = layer1 ? word >> 15 & 63 : 2 * dcol + pxid % 2;
  if (r < 0 || r > 79 || c > 51) return noPixel(37, chip->detId);
  const bool turned = layer1 || (barrel && (chip->detId >> 2 & 1023) >= 5);
  const int x = (k < 8) == turned ? 159 - r : r;
  const int y =
      turned ? (k < 8 ? 52 * k + c : 52 * (16 - k) - 1 - c) : (k < 8 ? 52 * (8 - k) - 1 - c : 52 * (k - 8) + c);

  const Gains::Scale& scale = detector.gains.scale();
  const std::uint32_t codes = detector.gains.codes()[chip->module * 832 + y * 2 + x / 80];
  const float gain = codes % 256 * scale.gainStep + scale.minGain,
              pedestal = (codes >> 8) * scale.pedestalStep + scale.minPedestal;
  const float vcal = adc * gain - pedestal * gain;
  const SiPixelClusterThresholds& t = options.thresholds;
  const float electrons = chip->module < 96 ? vcal * t.vCaltoElectronGain_L1 + t.vCaltoElectronOffset_L1
                                            : vcal * t.vCaltoElectronGain + t.vCaltoElectronOffset;
  const bool flagged = codes / 256 == scale.deadFlag || codes / 256 == scale.noisyFlag;
  addDigi(out, options, chip->module, x, y, adc, chip->detId,
          flagged ? std::nullopt : std::optional(std::clamp(static_cast<int>(electrons), 100, 65535)));
}

void unpackFragment(Tables& out, const Detector& detector, const PlainOptions& options, std::uint32_t fed,
                    std::span<const std::uint8_t> bytes) {
  const auto error = [&](std::uint32_t type, std::uint64_t word) {
    out.errors.builder().append({fed, type, noDetector, word});
  };
  if (bytes.empty()) return;
  if (bytes.size() < 16 || bytes.size() % 8 != 0) return error(34, 0);
  std::vector<std::uint64_t> words(bytes.size() / 8);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if ((words.back() & 4) != 0) return error(39, words.back());

  std::size_t h = 0, t = words.size() - 1;
  for (bool more = true; more && words[h] >> 60 == 5; h += more) {
    if ((words[h] >> 8 & 0xFFF) != fed) error(32, words[h]);
    more = (words[h] & 8) != 0 && h + 1 < words.size() - 1;
  }
  for (bool more = true; more; t -= more) {
    const bool marked = words[t] >> 60 == 10;
    if (!marked || (words[t] >> 32 & 0xFFFFFF) != words.size()) error(marked ? 34 : 33, words[t]);
    more = marked && (words[t] & 8) != 0 && t - 1 > h;
  }
  for (std::size_t i = h + 1; i < t; ++i) {
    unpackWord(out, detector, options, fed, static_cast<std::uint32_t>(words[i]));
    unpackWord(out, detector, options, fed, words[i] >> 32);
  }
}

using Cell = std::pair<int, int>;  // column, row: the order in which clusters are numbered

std::set<Cell> withBridges(const std::set<Cell>& lit, int rows, int columns) {
  std::set<Cell> dilated, solid = lit;
  for (const auto& [column, row] : lit) {
    for (int c = std::max(column - 1, 0); c <= std::min(column + 1, columns - 1); ++c) {
      for (int r = std::max(row - 1, 0); r <= std::min(row + 1, rows - 1); ++r) dilated.emplace(c, r);
    }
  }
  const auto in = [&](int c, int r) { return r < 0 || r >= rows || dilated.contains({c, r}); };
  for (const auto& [c, r] : dilated) {
    if (in(c - 1, r) && in(c + 1, r) && in(c, r - 1) && in(c, r + 1)) solid.emplace(c, r);
  }
  return solid;
}

struct Measured {
  std::uint16_t first, last;
  float imbalance;
  std::uint8_t eighths;
  float position, variance;
  std::int16_t size;
};

/// `charges` is by position along the axis.
Measured measure(const std::map<int, std::int64_t>& charges, const ModuleGeometry& module, bool isX, bool phase1) {
  const ModuleGeometry::Axis& axis = isX ? module.x : module.y;
  const auto [first, qf] = *charges.begin();
  const auto [last, ql] = *charges.rbegin();
  const int n = axis.pixels;
  const auto edge = [&](int p) {
    return !phase1 ? p : isX ? p + (p > 79) + (p > 80) : p + 2 * (p / 52) + (p % 52 > 0);
  };
  const auto isBig = [&](int p) { return phase1 && (isX ? p == 79 || p == 80 : p % 52 == 0 || p % 52 == 51); };
  const int lo = edge(first + 1), hi = edge(last), big = isBig(first) + isBig(last);
  const float centre = axis.shift + axis.pitch * (0.5F * (lo + hi - n) - (!phase1 ? 0 : isX ? 1 : 8));
  float width = axis.pitch * 0.5F * (2 + big);
  if (last - first == 1) {
    const float cot = module.originZ == 0 ? 0 : (centre - axis.origin) * (-1 / module.originZ);
    const float predicted = std::abs(module.thickness * cot - axis.chargeWidth) - axis.pitch * (hi - lo);
    if (predicted >= 0 && predicted <= axis.pitch) width = predicted;
  }
  const std::int64_t sum = std::max<std::int64_t>(ql + qf, 1), eighths = 8 * std::abs(ql - qf) / sum;
  const float imbalance = static_cast<float>(ql - qf) / static_cast<float>(sum);
  const std::int64_t size = std::min<std::int64_t>(8 * (hi - lo + 2 + big) - eighths, phase1 ? 1023 : 2047);

  using List = std::vector<float>;
  const List table =
      module.barrel != 0
          ? (isX ? List{11.5e-4F, 12e-4F, 8.8e-4F, 3.5e-4F}
                 : List{37.5e-4F, 23e-4F, 25e-4F, 25e-4F, 23e-4F, 23e-4F, 21e-4F, 21e-4F, 24e-4F, 12.5e-4F})
          : (isX ? List{20e-4F, 20e-4F, 6e-4F} : List{21e-4F, 18e-4F});
  float sigma = phase1 ? axis.sigma[last > first   ? 0
                                    : isBig(first) ? 2
                                                   : 1]
                       : table[std::min<std::size_t>(last - first, table.size() - 1)];
  const bool onEdge = first == 0 || last == n - 1;
  if (onEdge) sigma = isX ? 50e-4F : 85e-4F;
  return {static_cast<std::uint16_t>(first),
          static_cast<std::uint16_t>(last),
          imbalance,
          static_cast<std::uint8_t>(eighths),
          centre + 0.5F * imbalance * width,
          sigma * sigma,
          static_cast<std::int16_t>(onEdge ? -size : size)};
}

/// Returns whether the cluster passes the cut.
bool addCluster(Tables& out, const Geometry& geometry, const PlainOptions& options, std::uint16_t index,
                const std::vector<std::uint32_t>& members) {
  const ModuleGeometry& module = geometry.modules()[index];
  std::map<int, std::int64_t> byRow, byColumn;
  std::int64_t total = 0;
  for (const std::uint32_t digi : members) {
    const Digis::Row pixel = out.digis.view()[digi];
    byRow[pixel.xx] += pixel.adc;
    byColumn[pixel.yy] += pixel.adc;
    total += pixel.adc;
  }
  const int cut = module.layer == 0 ? options.thresholds.layer1 : options.thresholds.otherLayers;
  if (total < cut || (total == cut && !options.thresholds.keepAtThreshold)) return false;

  const bool phase1 = geometry.sensors() == Geometry::Sensors::Phase1;
  const Measured u = measure(byRow, module, true, phase1), v = measure(byColumn, module, false, phase1);
  const auto charge = static_cast<std::uint32_t>(std::min<std::int64_t>(total, UINT32_MAX));
  const auto global = [&](int i, float beam) {
    return module.rotation[0][i] * u.position + module.rotation[1][i] * v.position + module.position[i] - beam;
  };
  const float x = global(0, testBeamSpot.x), y = global(1, testBeamSpot.y);
  out.clusters.builder().append({index, u.first, u.last, v.first, v.last, static_cast<std::uint32_t>(members.size()),
                                 charge, u.imbalance, v.imbalance, u.eighths, v.eighths});
  out.hits.builder().append({index, u.size, v.size, static_cast<std::int16_t>(gpuPixelRecHits::azimuth(x, y)), charge,
                             u.position, v.position, u.variance, v.variance, x, y, global(2, testBeamSpot.z),
                             std::sqrt(x * x + y * y)});
  return true;
}

/// Pixels are joined over the distance, and a bridge only with what it touches.
std::vector<Cell> cellsJoinedWith(Cell cell, const std::map<Cell, std::vector<std::uint32_t>>& pixels,
                                  const PlainOptions& options) {
  std::vector<Cell> cells;
  for (int column = -options.columnDistance; column <= options.columnDistance; ++column) {
    for (int row = -options.rowDistance; row <= options.rowDistance; ++row) {
      const Cell other{cell.first + column, cell.second + row};
      const bool touches = std::abs(column) <= 1 && std::abs(row) <= 1;
      if (touches || (pixels.contains(cell) && pixels.contains(other))) cells.push_back(other);
    }
  }
  return cells;
}

void floodFill(Tables& out, const Geometry& geometry, const PlainOptions& options, std::uint16_t module,
               std::map<Cell, std::vector<std::uint32_t>> pixels) {
  const View<Digis> digis = out.digis.builder().view();
  std::erase_if(pixels, [&](const auto& entry) { return options.removeDuplicates && entry.second.size() > 1; });
  for (auto& [cell, copies] : pixels)
    std::erase_if(copies, [&](std::uint32_t digi) { return digis.adc(digi) < options.pixelThreshold; });
  std::erase_if(pixels, [](const auto& entry) { return entry.second.empty(); });
  std::set<Cell> unvisited;
  for (const auto& entry : pixels) unvisited.insert(entry.first);
  if (options.morphing.contains(module))
    unvisited = withBridges(unvisited, geometry.shapes()[module].rows, geometry.shapes()[module].columns);

  const std::uint32_t first = out.clusters.rows();
  for (const auto& entry : pixels) {
    if (unvisited.erase(entry.first) == 0) continue;
    std::vector<std::uint32_t> members;
    for (std::vector<Cell> pending = {entry.first}; !pending.empty();) {
      const Cell cell = pending.back();
      pending.pop_back();
      if (pixels.contains(cell)) members.insert(members.end(), pixels[cell].begin(), pixels[cell].end());
      for (const Cell& next : cellsJoinedWith(cell, pixels, options)) {
        if (unvisited.erase(next) > 0) pending.push_back(next);
      }
    }
    const auto isSeed = [&](std::uint32_t digi) { return digis.adc(digi) >= options.seedThreshold; };
    if (std::ranges::none_of(members, isSeed)) continue;
    if (!addCluster(out, geometry, options, module, members)) continue;
    for (const std::uint32_t digi : members) digis.clus(digi) = out.clusters.rows() - 1 - first;
  }
  out.modules.builder().append({first, out.clusters.rows() - first});
}

void clusterAndIndex(Tables& out, const Geometry& geometry, const PlainOptions& options) {
  const View<Digis> digis = out.digis.builder().view();
  std::vector<std::map<Cell, std::vector<std::uint32_t>>> byModule(geometry.modules().size());
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    if (digis.moduleInd(i) != removed) byModule[digis.moduleInd(i)][{digis.yy(i), digis.xx(i)}].push_back(i);
  }
  for (std::size_t module = 0; module < byModule.size(); ++module) {
    out.counts.nModules += !byModule[module].empty();
    floodFill(out, geometry, options, module, byModule[module]);
  }
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    if (digis.clus(i) < 0) digis.moduleInd(i) = removed;
  }
  out.counts.nDigis = digis.rows();
  out.counts.nClusters = out.clusters.rows();

  std::vector<std::vector<std::uint32_t>> bins(geometry.layers() * 128 + 1);
  for (std::uint32_t hit = 0; hit < out.hits.rows(); ++hit) {
    const Hits::Row row = out.hits.view()[hit];
    bins[geometry.modules()[row.detectorIndex].layer * 128 + static_cast<std::uint16_t>(row.iphi) / 512].push_back(hit);
  }
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (bin % 128 == 0) out.layers.builder().append({out.order.rows()});
    out.bins.builder().append({out.order.rows()});
    for (const std::uint32_t hit : bins[bin]) out.order.builder().append({hit});
  }
}

}  // namespace

ClusterOptions PlainOptions::forLibrary() const {
  std::vector<PixelAddress> pixels;
  pixels.reserve(noisy.size());
  for (const auto& [module, row, column] : noisy) {
    pixels.push_back(
        {static_cast<std::uint16_t>(module), static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(column)});
  }
  return {useQuality, removeDuplicates, ModuleSet(std::vector(morphing.begin(), morphing.end())), PixelSet(pixels)};
}

Tables plainReconstruction(const Detector& detector, const RawEvent& event, const PlainOptions& options) {
  Tables out;
  for (const std::uint32_t fed : detector.cabling.fedIds()) {
    const auto readsRegion = [&](const Cabling::Chip& chip) {
      return chip.fed == fed && options.region->contains(chip.module);
    };
    if (options.region && std::ranges::none_of(detector.cabling.chips(), readsRegion)) continue;
    for (std::uint32_t i = 0; i < event.fragments().rows(); ++i) {
      const FedFragments::Row fragment = event.fragments()[i];
      if (fragment.fed == fed)
        unpackFragment(out, detector, options, fed, event.bytes().byte().subspan(fragment.offset, fragment.size));
    }
  }
  clusterAndIndex(out, detector.geometry, options);
  return out;
}

Tables plainReconstruction(const Geometry& geometry, const std::vector<Pixels::Row>& pixels,
                           const PlainOptions& options) {
  const SiPixelClusterThresholds& t = options.thresholds;
  const int m = t.phase2ReadoutMode, kink = t.phase2KinkADC;
  const double s = m <= 1 ? 1 : std::pow(std::min(m, 10) - 1, 2), g = t.electronPerADCGain;
  Tables out;
  for (const auto& [module, row, column, a] : pixels) {
    const double charge =
        m < 0 ? std::trunc(a * t.electronPerADCGain)
              : std::trunc((a < kink ? a + 0.5 : (a - kink) * s + kink + 0.5 * s) * g) + t.phase2DigiBaseline;
    addDigi(out, options, module, row, column, a, geometry.modules()[module].detId,
            static_cast<int>(std::min(charge, 65535.)));
  }
  clusterAndIndex(out, geometry, options);
  return out;
}

}  // namespace pixreco::test
