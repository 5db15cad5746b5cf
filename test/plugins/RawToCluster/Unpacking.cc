#include "support/Catch.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// It has bad, skipped and missing chips, dead and noisy columns, FEDs out of order, and modules that two FEDs share.
Detector wornDetector() {
  std::mt19937 random(7);
  std::vector<Cabling::Chip> chips;
  for (Cabling::Chip chip : idealDetector().cabling.chips()) {
    chip.bad = random() % 30 == 0;
    chip.skipped = random() % 30 == 0;
    if (chip.link == 3) chip.fed ^= 1;
    if (random() % 30 != 0) chips.push_back(chip);
  }
  std::vector<std::uint32_t> feds(idealDetector().cabling.fedIds().begin() + 1, idealDetector().cabling.fedIds().end());
  std::shuffle(feds.begin(), feds.end(), random);
  std::vector<std::uint16_t> codes(Gains::cells);
  for (std::uint16_t& code : codes) {
    const std::uint32_t gain = random() % 256;
    const bool isDeadOrNoisy = random() % 20 == 0;
    const std::uint32_t pedestal = isDeadOrNoisy ? 254 + random() % 2 : random() % 60;
    code = gain + 256 * pedestal;
  }
  return {{feds, chips}, {idealDetector().gains.scale(), codes}, idealDetector().geometry};
}

RawEvent corruptedEvent(unsigned seed) {
  std::mt19937_64 random(seed);
  RawEvent event;
  for (auto [fed, words] : pack(idealDetector().cabling, randomPixels(idealDetector().geometry, seed, 400, 255))) {
    const std::uint64_t flips = random() % 12;
    for (std::uint64_t flip = 0; flip < flips; ++flip) {
      const std::uint64_t bit = random() % 64;
      words[random() % words.size()] ^= 1ULL << bit;
    }
    if (random() % 8 == 0) std::generate(words.begin() + 1, words.end() - 1, std::ref(random));
    // This bit announces a further header or trailer.
    constexpr std::uint64_t more = 8;
    if (random() % 8 == 0) words.insert(words.begin(), random() % 4, words.front() | more);
    if (random() % 8 == 0) words.insert(words.end(), random() % 4, words.back() | more);

    // A fragment of odd length leaves those after it unaligned.
    std::span<const std::byte> bytes = std::as_bytes(std::span(words));
    if (random() % 15 == 0) bytes = bytes.first(random() % bytes.size());
    event.add(fed, bytes);
  }
  return event;
}

}  // namespace

BACKEND_TEST("RawToDigi_kernel gives back the pixels that were packed") {
  std::vector<Pixels::Row> pixels;
  for (std::uint32_t module = 0; module < phase1::modules; ++module) {
    for (std::uint32_t i = 0; i < 40; ++i)
      pixels.push_back(pixel(module, (module + 4 * i) % 160, (module * 7 + 31 * i) % 416, 60 + (module + i) % 196));
  }
  const RawEvent event = rawEventOf(pack(idealDetector().cabling, pixels));
  std::multiset<std::tuple<int, int, int, int, std::uint32_t>> want;
  for (const auto& [module, row, column, adc] : pixels)
    want.emplace(module, row, column, adc, idealDetector().geometry.modules()[module].detId);

  forEachVectorTarget(backend, [&](const char* target) {
    INFO(target);
    const Tables tables = reconstruct(backend, idealDetector(), event, {.layer1 = 0, .otherLayers = 0});
    decltype(want) got;
    for (std::uint32_t i = 0; i < tables.digis.rows(); ++i) {
      const Digis::Row digi = tables.digis.view()[i];
      got.emplace(digi.moduleInd, digi.xx, digi.yy, PackedDigi{digi.pdigi}.adc(), digi.rawIdArr);
    }
    CHECK((got == want));
    CHECK(tables.errors.rows() == 0);
  });
}

BACKEND_TEST("Each kind of error word and fragment fault is listed in order") {
  const std::uint32_t owner = idealDetector().cabling.chipsOnLink(1200, 1)[0].detId;
  const auto word = [](std::uint32_t link, std::uint32_t roc, std::uint32_t low = 0) {
    return link << 26 | roc << 21 | low;
  };
  Feds feds = {
      {1200, fragmentOf(1201, {word(1, 25), word(0, 25), word(1, 26), word(1, 27), word(1, 28), word(1, 29, 1 << 20),
                               word(1, 29), word(1, 30, 1 << 8), word(1, 30, 8 << 8), word(1, 30, 9 << 8), word(63, 31),
                               word(1, 9), word(49, 1), word(1, 1, 80 << 8), 0})},
      {1201, fragmentOf(1201, {1, 2})},
      {1202, {0}},
      {1203, {0x5ULL << 60 | 1203 << 8, 7ULL << 32}},
      {1204, {0x5ULL << 60 | 1204 << 8, 0xAULL << 60}},
      {1205, {}},
      {40, {1}}};
  feds[1201].back() |= 4;
  const Tables got = reconstruct(backend, idealDetector(), rawEventOf(feds));
  CHECK(difference(got.errors, {{1200, 32, noDetector, feds[1200].front()},
                                {1200, 25, owner, word(1, 25)},
                                {1200, 28, owner, word(1, 28)},
                                {1200, 29, owner, word(1, 29, 1 << 20)},
                                {1200, 40, owner, word(1, 30, 1 << 8)},
                                {1200, 30, owner, word(1, 30, 8 << 8)},
                                {1200, 31, noDetector, word(63, 31)},
                                {1200, 36, owner, word(1, 9)},
                                {1200, 36, noDetector, word(49, 1)},
                                {1200, 37, owner, word(1, 1, 80 << 8)},
                                {1201, 39, noDetector, feds[1201].back()},
                                {1202, 34, noDetector, 0},
                                {1203, 33, noDetector, 7ULL << 32},
                                {1204, 34, noDetector, 0xAULL << 60}}) == "");
  CHECK(got.counts.nDigis == 16);
  CHECK(got.counts.nModules == 0);
}

BACKEND_TEST("Corrupted events in a worn detector agree with the plain unpacker") {
  const Detector detector = wornDetector();
  std::set<std::uint32_t> types;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const RawEvent event = corruptedEvent(seed);
    const PlainOptions options{
        .thresholds = seed % 3 == 0 ? SiPixelClusterThresholds::run3() : SiPixelClusterThresholds{},
        .useQuality = seed % 4 > 0};
    const Tables plain = plainReconstruction(detector, event, options);
    types.insert(plain.errors.view().type().begin(), plain.errors.view().type().end());
    forEachVectorTarget(backend, [&](const char* target) {
      INFO(target << ", seed " << seed);
      CHECK(difference(reconstruct(backend, detector, event, options.thresholds, options.forLibrary()), plain) == "");
    });
  }
  CHECK(types == std::set<std::uint32_t>{25, 28, 29, 30, 31, 32, 33, 34, 36, 37, 39, 40});
}

TEST_CASE("An event cannot have a FED twice") {
  RawEvent event;
  event.add(1200, {});
  CHECK_FAILS(event.add(1200, {}), "FED 1200 occurs twice");
}
