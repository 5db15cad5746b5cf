#include <set>
#include <string>

#include <pixreco/conditions/IdealDetector.h>
#include <pixreco/conditions/Phase1Numbering.h>

#include "support/Catch.h"

using namespace pixreco;

namespace {

std::string onlineNameOf(DetId id) { return phase1::placeOf(id.bits).value_or(phase1::ModulePlace{}).onlineName; }

}  // namespace

TEST_CASE("Numbering: a detector id gives the module's place and online name") {
  CHECK(onlineNameOf(DetId::barrel(1, 1, 1)) == "BPix_BmI_SEC3_LYR1_LDR3F_MOD4");
  CHECK(onlineNameOf(DetId::barrel(1, 4, 5)) == "BPix_BpO_SEC2_LYR1_LDR1F_MOD1");
  CHECK(onlineNameOf(DetId::barrel(1, 10, 4)) == "BPix_BmI_SEC8_LYR1_LDR6F_MOD1");
  CHECK(onlineNameOf(DetId::barrel(2, 17, 8)) == "BPix_BpO_SEC6_LYR2_LDR10F_MOD4");
  CHECK(onlineNameOf(DetId::barrel(3, 44, 3)) == "BPix_BmI_SEC5_LYR3_LDR12F_MOD2");
  CHECK(onlineNameOf(DetId::barrel(4, 48, 6)) == "BPix_BpO_SEC8_LYR4_LDR32F_MOD2");
  CHECK(onlineNameOf(DetId::endcap(1, 1, 1, 1)) == "FPix_BmI_D1_BLD6_PNL1_RNG1");
  CHECK(onlineNameOf(DetId::endcap(2, 2, 17, 2)) == "FPix_BpO_D2_BLD11_PNL2_RNG1");
  CHECK(onlineNameOf(DetId::endcap(2, 3, 32, 1)) == "FPix_BpO_D3_BLD1_PNL1_RNG2");
  CHECK(onlineNameOf(DetId::endcap(1, 3, 49, 2)) == "FPix_BmI_D3_BLD17_PNL2_RNG2");

  for (const DetId id : {DetId{0}, DetId::barrel(5, 1, 1), DetId::barrel(1, 13, 1), DetId::barrel(1, 1, 9),
                         DetId::endcap(3, 1, 1, 1), DetId::endcap(1, 4, 1, 1), DetId::endcap(1, 1, 57, 1)})
    CHECK(!phase1::placeOf(id.bits));

  const Geometry geometry = ideal::phase1Geometry();
  std::set<std::string> names;
  std::uint32_t onTheirSide = 0;
  for (const ModuleGeometry& module : geometry.modules().host()) {
    const phase1::ModulePlace place = phase1::placeOf(module.detId).value_or(phase1::ModulePlace{});
    names.insert(place.onlineName);
    if (place.side == (module.position[2] < 0 ? 1 : 2)) ++onTheirSide;
  }
  CHECK(names.size() == phase1::modules);
  CHECK(onTheirSide == phase1::modules);
}

TEST_CASE("Numbering: a pixel gives its chip, FED and link") {
  const std::uint32_t plain = DetId::barrel(2, 1, 4).bits;
  const std::uint32_t turned = DetId::barrel(2, 1, 5).bits;
  CHECK(phase1::chipOf(plain, 0, 0) == 7);
  CHECK(phase1::chipOf(plain, 79, 415) == 0);
  CHECK(phase1::chipOf(plain, 80, 52) == 9);
  CHECK(phase1::chipOf(turned, 0, 0) == 15);
  CHECK(phase1::chipOf(turned, 80, 51) == 0);
  CHECK_THROWS_AS(phase1::chipOf(plain, 160, 0), std::out_of_range);
  CHECK_THROWS_AS(phase1::originOfChip(plain, 16), std::out_of_range);

  const Cabling cabling = ideal::phase1Cabling();
  std::size_t agreeing = 0;
  for (const Cabling::Chip& chip : cabling.chips()) {
    const phase1::ChipOrigin origin = phase1::originOfChip(chip.detId, chip.number);
    const std::uint32_t lastRow = origin.row + phase1::chipRows - 1;
    const std::uint32_t lastColumn = origin.column + phase1::chipColumns - 1;
    const auto found = phase1::readoutOf(cabling, chip.module, lastRow, lastColumn);
    const bool sameAddress = found && found->fed == chip.fed && found->link == chip.link && found->roc == chip.roc;
    if (sameAddress && phase1::chipOf(chip.detId, lastRow, lastColumn) == chip.number) ++agreeing;
  }
  CHECK(agreeing == std::size_t{phase1::modules} * phase1::chipsPerModule);
  CHECK(!phase1::readoutOf(cabling, 0, 160, 0));
  CHECK(!phase1::readoutOf(Cabling({1200}, {}), 0, 0, 0));
}
