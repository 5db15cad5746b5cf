#include <numbers>

#include "RawToCluster/src/Calibration.h"
#include "RawToCluster/src/ClusterSums.h"
#include "RecHits/src/Azimuth.h"
#include "support/Catch.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

using PixelList = std::vector<Pixels::Row>;

/// Returns the plain result, for further checks.
Tables checkPhase1(const std::string& backend, const PixelList& pixels, const PlainOptions& options = {}) {
  const RawEvent event = rawEventOf(pack(idealDetector().cabling, pixels));
  Tables plain = plainReconstruction(idealDetector(), event, options);
  forEachVectorTarget(backend, [&](const char* target) {
    INFO(target);
    CHECK(difference(reconstruct(backend, idealDetector(), event, options.thresholds, options.forLibrary()), plain) ==
          "");
  });
  return plain;
}

Tables checkPixels(const std::string& backend, const Geometry& geometry, const PixelList& pixels,
                   const PlainOptions& options) {
  Tables plain = plainReconstruction(geometry, pixels, options);
  forEachVectorTarget(backend, [&](const char* target) {
    INFO(target);
    CHECK(difference(reconstruct(backend, geometry, pixels, options.thresholds, options.forLibrary()), plain) == "");
  });
  return plain;
}

PlainOptions phase2Options() { return {.thresholds = SiPixelClusterThresholds::phase2(), .removeDuplicates = false}; }

template <class Lit>
PixelList moduleWhere(std::uint32_t module, Lit lit, std::uint32_t adc = 150) {
  PixelList pixels;
  for (int row = phase1::rows - 1; row >= 0; --row) {
    for (int column = phase1::columns - 1; column >= 0; --column) {
      if (lit(row, column)) pixels.push_back(pixel(module, row, column, adc));
    }
  }
  return pixels;
}

std::set<std::uint16_t> everyOther(std::size_t modules) {
  std::set<std::uint16_t> set = {static_cast<std::uint16_t>(modules - 1)};
  for (std::size_t module = 0; module < modules; module += 2) set.insert(module);
  return set;
}

}  // namespace

BACKEND_TEST("countModules findClus and getHits agree with a flood fill on random events") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    INFO("seed " << seed);
    PlainOptions options{.removeDuplicates = seed < 6};
    if (seed % 4 == 3) options.thresholds = {.layer1 = 30000, .otherLayers = 0};
    const int patches = 10 << seed;
    const PixelList pixels = randomPixels(idealDetector().geometry, seed, patches, 255);
    CHECK(checkPhase1(backend, pixels, options).counts.nClusters > 0);
  }
}

BACKEND_TEST("An event without pixels gives empty tables") {
  const Tables plain = checkPhase1(backend, {});
  CHECK(plain.layers.rows() == 11);
  CHECK(checkPixels(backend, telescope({{4, 4}}), {}, phase2Options()).hits.rows() == 0);
}

BACKEND_TEST("Modules of every size up to several tiles are clustered") {
  PixelList pixels;
  std::uint32_t module = 200;
  // The small sizes are all tried, and the larger ones in steps of a ninth.
  std::vector<std::uint32_t> sizes;
  for (std::uint32_t size = 1; size < 140; ++size) sizes.push_back(size);
  for (std::uint32_t size = 140; size < 4200; size += size / 9) sizes.push_back(size);
  for (const std::uint32_t size : sizes) {
    for (std::uint32_t i = 0; i < size; ++i) {
      // Steps of a prime scatter the pixels over 160 rows and 100 columns, and never meet a cell twice.
      const std::uint32_t cell = i * 7919 % 16000;
      pixels.push_back(pixel(module, cell / 100, cell % 100));
    }
    ++module;
  }
  // A tile on the GPU holds 1536 pixels.
  for (const std::uint32_t size : {1535, 1536, 1537}) {
    for (std::uint32_t i = 0; i < size; ++i) pixels.push_back(pixel(module, i % 77 * 2, i / 77));
    ++module;
  }
  CHECK(checkPhase1(backend, pixels).counts.nModules == module - 200);
}

BACKEND_TEST("There is no cap on the pixels or clusters of a module") {
  SiPixelClusterThresholds hot;
  hot.vCaltoElectronGain_L1 = 1000;
  const Tables full = checkPhase1(backend, moduleWhere(3, [](int, int) { return true; }, 255), {.thresholds = hot});
  REQUIRE(full.clusters.rows() == 1);
  CHECK(full.clusters.view().size(0) == 66560);
  CHECK(full.clusters.view().charge(0) == UINT32_MAX);

  const auto snake = [](int row, int column) { return row % 2 == 0 || column == (row % 4 == 1 ? 415 : 0); };
  CHECK(checkPhase1(backend, moduleWhere(700, snake)).clusters.rows() == 1);
  const auto isolated = [](int row, int column) { return row % 2 == 0 && column % 2 == 0; };
  CHECK(checkPhase1(backend, moduleWhere(1855, isolated)).clusters.rows() == 16640);
}

BACKEND_TEST("pixelStatus removes every copy of a pixel unless told to keep them") {
  PixelList pixels = {pixel(9, 5, 4), pixel(9, 5, 5), pixel(9, 5, 6), pixel(10, 5, 5)};
  pixels.insert(pixels.end(), 3000, pixel(9, 5, 5, 20));
  CHECK(checkPhase1(backend, pixels).clusters.rows() == 3);
  const Tables kept = checkPhase1(backend, pixels, {.removeDuplicates = false});
  REQUIRE(kept.clusters.rows() == 2);
  CHECK(kept.clusters.view().size(0) == 3003);
}

BACKEND_TEST("Edge charges beyond 32 bits are exact") {
  PixelList pixels(70000, pixel(0, 3, 3, 1000));
  pixels.insert(pixels.end(), 10000, pixel(0, 4, 3, 1000));
  const Tables plain = checkPixels(backend, telescope({{8, 8}}), pixels, phase2Options());
  CHECK(plain.clusters.view().imbalanceX(0) == -0.75F);
  CHECK(plain.clusters.view().eighthsX(0) == 6);
}

BACKEND_TEST("clusterChargeCut keeps a cluster at the cut only if asked to") {
  PlainOptions options = phase2Options();
  options.thresholds.phase2ReadoutMode = -1;
  options.thresholds.electronPerADCGain = 1;
  options.thresholds.layer1 = 100;
  const PixelList pixels = {pixel(0, 0, 0, 99), pixel(0, 0, 2, 100), pixel(0, 0, 4, 101), pixel(1, 0, 0, 3999),
                            pixel(1, 0, 2, 4000)};
  CHECK(checkPixels(backend, telescope({{8, 8}, {8, 8}}), pixels, options).clusters.rows() == 3);
  options.thresholds.keepAtThreshold = false;
  CHECK(checkPixels(backend, telescope({{8, 8}, {8, 8}}), pixels, options).clusters.rows() == 1);
}

BACKEND_TEST("Morphing agrees with a dilation and erosion of the whole module") {
  const PixelList broken = {pixel(0, 20, 30), pixel(0, 20, 31), pixel(0, 20, 33),
                            pixel(0, 20, 34), pixel(1, 20, 31), pixel(1, 20, 33)};
  CHECK(checkPhase1(backend, broken, {.morphing = {0}}).clusters.rows() == 3);

  const Geometry small = telescope({{1, 30}, {30, 1}, {2, 2}, {9, 7}, {40, 40}, {40, 40}, {2048, 2048}});
  for (unsigned seed = 0; seed < 6; ++seed) {
    INFO("seed " << seed);
    PlainOptions options{.removeDuplicates = seed < 4, .morphing = everyOther(phase1::modules)};
    const PixelList pixels = randomPixels(idealDetector().geometry, seed, 500, 255);
    CHECK(checkPhase1(backend, pixels, options).clusters.rows() <
          checkPhase1(backend, pixels, {.removeDuplicates = seed < 4}).clusters.rows());
    options.morphing = {0, 1, 2, 3, 4, 6};
    checkPixels(backend, small, randomPixels(small, seed, 25, 15), options);
  }
}

BACKEND_TEST("calibDigisPhase2 and the clusters are right in every readout mode") {
  const Geometry geometry =
      telescope({{672, 216}, {672, 434}, {1354, 434}, {1, 1}, {2048, 3}, {3, 2048}, {2048, 2048}});
  for (const int mode : {-1, 0, 1, 2, 3, 4, 7, 10, 11}) {
    INFO("mode " << mode);
    PlainOptions options = phase2Options();
    options.thresholds.phase2ReadoutMode = mode;
    options.thresholds.electronPerADCGain = mode % 2 == 0 ? 133.7F : 1500;
    options.removeDuplicates = mode == 4;
    checkPixels(backend, geometry, randomPixels(geometry, mode + 1, 150, mode == 0 ? 2000 : 15), options);
  }
}

BACKEND_TEST("The last pixel of the last of 65000 modules makes a hit") {
  const Geometry geometry = telescope(std::vector(Geometry::maxModules, std::pair(2048U, 2048U)));
  PixelList pixels = randomPixels(geometry, 1, 300, 15);
  std::erase_if(pixels, [](const Pixels::Row& lit) { return lit.module == 64999; });
  // These are neighbours in memory, but not on the sensor.
  pixels.insert(pixels.end(), {pixel(64999, 2047, 2047, 9), pixel(64999, 0, 2047, 9), pixel(64999, 2047, 2045, 9),
                               pixel(64999, 0, 2046, 9)});
  const Tables plain = checkPixels(backend, geometry, pixels, phase2Options());
  const Clusters::Row last = plain.clusters.view()[plain.clusters.rows() - 1];
  CHECK(std::tuple(last.detectorIndex, last.minRow, last.minCol, last.size) == std::tuple(64999, 2047, 2047, 1U));
}

BACKEND_TEST("Noisy pixels are removed before clustering") {
  const PixelList pixels = randomPixels(idealDetector().geometry, 2, 200, 255);
  PlainOptions options;
  for (std::size_t i = 0; i < pixels.size(); i += 5)
    options.noisy.emplace(pixels[i].module, pixels[i].row, pixels[i].col);
  CHECK(difference(checkPhase1(backend, pixels, options), checkPhase1(backend, pixels)) != "");
  checkPixels(backend, telescope(std::vector(phase1::modules, std::pair(160U, 416U))), pixels, options);
}

BACKEND_TEST("Pixels that the geometry lacks become errors") {
  const Tables got = reconstruct(backend, telescope({{8, 9}}),
                                 {pixel(0, 7, 8), pixel(0, 8, 0, 1), pixel(65535, 0, 0, 2), pixel(0, 0, 9, 3)});
  CHECK(difference(got.errors, {{0, 37, 1'000'000, 0x8'0000'0001},
                                {0, 36, noDetector, 0xFFFF'0000'0000'0002},
                                {0, 37, 1'000'000, 0x9'0003}}) == "");
  CHECK(got.counts.nDigis == 4);
  CHECK(got.counts.nClusters == 1);
  CHECK(got.digis.view().moduleInd(2) == gpuClustering::invalidModuleId);
}

TEST_CASE("The calibrations give the values of the formulas") {
  const Gains::Scale scale{.minPedestal = 1, .pedestalStep = 2, .minGain = 1, .gainStep = 0.5F};
  // These stand for a gain of 3 and a pedestal of 15.
  constexpr int codes = 4 + 256 * 7;
  CHECK(gpuCalibPixel::calibDigis(115, codes, false, scale, {}) == 300 * 47 - 60);
  CHECK(gpuCalibPixel::calibDigis(115, codes, true, scale, {}) == 300 * 50 - 670);
  CHECK(gpuCalibPixel::calibDigis(115, codes, true, scale, SiPixelClusterThresholds::run3()) == 300);
  CHECK(gpuCalibPixel::calibDigis(0, codes, true, scale, {}) == 100);
  CHECK(gpuCalibPixel::calibDigis(255, 255, false, scale, {}) == 65535);
  CHECK(gpuCalibPixel::calibDigisPhase2(0, {}) == 1750);
  CHECK(gpuCalibPixel::calibDigisPhase2(15, {}) == 58000);
  CHECK(gpuCalibPixel::calibDigisPhase2(15, {.phase2ReadoutMode = -1}) == 22500);
}

TEST_CASE("The azimuth is within one unit of atan2") {
  double worst = 0;
  for (int step = 0; step < 400'000; ++step) {
    const double angle = step * 1.6e-5;
    const auto x = static_cast<float>(7 * std::cos(angle));
    const auto y = static_cast<float>(7 * std::sin(angle));
    const double exact = std::atan2(y, x) * 32768. / std::numbers::pi;
    const double error = std::remainder(gpuPixelRecHits::azimuth(x, y) - exact, 65536);
    worst = std::max(worst, std::abs(error));
  }
  CHECK(worst < 0.7);
  CHECK(gpuPixelRecHits::azimuth(0, 0) == 0);
  CHECK(gpuPixelRecHits::azimuth(-1, 0) == -32768);
}
