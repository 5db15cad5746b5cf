// The ways in which a mask can name a chip, a pixel or a module.
#include <fmt/format.h>

#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/GivenTables.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// Module 103 is mounted the other way round than module 96. Each chip of both has one pixel, in its first corner.
RawEvent eventWithPixelInEachChip() {
  std::vector<Pixels::Row> pixels;
  for (const std::uint32_t module : {96, 103}) {
    for (std::uint32_t area = 0; area < 16; ++area) pixels.push_back(pixel(module, area / 8 * 80, area % 8 * 52));
  }
  return rawEventOf(pack(idealDetector().cabling, pixels));
}

/// The pixels that a mask removes, as "module:row:column".
std::string removedBy(const std::string& type, const std::string& backend, const std::string& parameters) {
  static const RawEvent raw = eventWithPixelInEachChip();
  static const Tables unmasked = reconstruct("cpu", idealDetector(), raw);
  ModuleTest test(type, fmt::format("{{{}}}", parameters), "{type: IdealConditions}");
  if (type == "Recluster") {
    test.giveRows<Digis>("digis", rowsOf(unmasked.digis));
  } else {
    std::vector<FedFragments::Row> fragments;
    for (std::uint32_t row = 0; row < raw.fragments().rows(); ++row) fragments.push_back(raw.fragments()[row]);
    std::vector<FedBytes::Row> bytes;
    for (const std::uint8_t byte : raw.bytes().byte()) bytes.push_back({byte});
    test.giveRows<FedFragments>("raw", fragments);
    test.giveRows<FedBytes>("raw", bytes);
  }
  const ModuleTest::Results results = test.run(backend);
  const View<const Digis> after = results.table<Digis>("digis");
  std::string removed;
  for (std::uint32_t row = 0; row < after.rows(); ++row) {
    const Digis::Row before = unmasked.digis.view()[row];
    if (before.clus >= 0 && after.clus(row) < 0)
      removed += fmt::format("{}:{}:{} ", before.moduleInd, before.xx, before.yy);
  }
  return removed;
}

}  // namespace

BACKEND_TEST("Masks take a detector id, any pixel of a chip, or a whole module") {
  const Folder folder;
  const std::uint32_t id = DetId::barrel(2, 1, 8).bits;
  const auto inFile = [&](const char* key, const std::string& text) {
    return fmt::format("{}File: {}", key, folder.write("mask.csv", text));
  };
  for (const char* type : {"RawToCluster", "Recluster"}) {
    const auto removed = [&](const std::string& parameters) { return removedBy(type, backend, parameters); };
    CHECK(removed("badChips: {module: 96, chip: 0}") == "96:0:364 ");
    CHECK(removed(fmt::format("badChips: {{detId: {}, chip: 0}}", id)) == "103:80:0 ");
    CHECK(removed("badChips: {module: 103, row: 159, col: 103}") == "103:80:52 ");
    CHECK(removed(inFile("badChips", fmt::format("detId;row;col\n{};79;51\n", id))) == "103:0:0 ");

    const std::string wholeModule = removed("badChips: {module: 103}");
    CHECK(std::ranges::count(wholeModule, ' ') == 16);
    CHECK(wholeModule.find("96:") == std::string::npos);
    CHECK(removed(inFile("badChips", fmt::format("detId\n{}\n", id))) == wholeModule);
    CHECK(removed(inFile("badChips", "module,chip\n103,\n")) == wholeModule);
    CHECK(removed("noisyPixels: {module: 103}") == wholeModule);
    CHECK(removed(inFile("noisyPixels", fmt::format("detId,row,col\n{},80,52\n", id))) == "103:80:52 ");
  }
}

TEST_CASE("Masks that are ambiguous are refused") {
  const Folder folder;
  const auto read = [](const std::string& parameters) { removedBy("RawToCluster", "cpu", parameters); };
  const auto readChips = [&](const std::string& text) { read("badChipsFile: " + folder.write("chips.csv", text)); };
  CHECK_FAILS(read("badChips: {chip: 1}"), "give the module's index as module, or its detector id as detId");
  CHECK_FAILS(read("badChips: {detId: 5}"), "no module has the detector id 5");
  CHECK_FAILS(read("badChips: {module: 96, chip: 0, row: 0, col: 0}"), "are in chip 7, not in chip 0");
  CHECK_FAILS(read("noisyPixels: {module: 96, row: 0}"), "a pixel needs both row and col");
  CHECK_FAILS(readChips("module,roc\n96,3\n"), "chips.csv:1: the header lacks the column chip");
  CHECK_FAILS(readChips(fmt::format("module,detId\n8,{}\n", DetId::barrel(2, 1, 8).bits)),
              "is that of module 103, not of module 8");

  std::string everyModule = "module\n";
  for (std::uint32_t module = 0; module < phase1::modules; ++module) everyModule += fmt::format("{}\n", module);
  CHECK_FAILS(read("noisyPixelsFile: " + folder.write("all.csv", everyModule)), "may have at most 50000000 pixels");
}
