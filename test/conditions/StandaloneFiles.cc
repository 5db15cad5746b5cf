#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

Detector read(const Folder& folder) {
  standalone::readBeamSpot(folder / "beamspot.bin");
  return {standalone::readCabling(folder / "cablingMap.bin", folder / "fedIds.bin"),
          standalone::readGains(folder / "gain.bin"), standalone::readGeometry(folder / "cpefast.bin")};
}

std::string problemWith(const DataSet& data, const std::string& name, const std::string& content) {
  const std::string original = readFile(data / name);
  data.write(name, content);
  std::string problem = errorOf([&] { read(data); });
  data.write(name, original);
  return problem;
}

}  // namespace

TEST_CASE("Conditions that are written and read again give the same hits") {
  const DataSet data;
  const RawEvent event =
      rawEventOf(pack(idealDetector().cabling, randomPixels(idealDetector().geometry, 0, 3000, 255)));
  CHECK(difference(reconstruct("cpu", read(data), event), reconstruct("cpu", idealDetector(), event)) == "");
  CHECK(standalone::readBeamSpot(data / "beamspot.bin").z == testBeamSpot.z);
}

TEST_CASE("A conditions file that is missing or of the wrong length is named") {
  const DataSet data;
  for (const std::string name : standalone::fileNames) {
    const std::string bytes = readFile(data / name);
    CHECK_CONTAINS(problemWith(data, name, ""), name + ": the file is empty");
    for (const std::size_t length : {std::size_t{1}, bytes.size() / 2, bytes.size() - 1}) {
      CHECK_CONTAINS(problemWith(data, name, bytes.substr(0, length)), "but the file ends after");
    }
    CHECK_CONTAINS(problemWith(data, name, bytes + "x"),
                   name + ": byte " + std::to_string(bytes.size()) + ": the file should end here");
    fs::remove(data / name);
    CHECK_FAILS(read(data), name + ": cannot read: No such file");
    data.write(name, bytes);
  }
}

TEST_CASE("Inconsistent conditions are refused with their place") {
  const DataSet data;
  const auto problem = [&](const std::string& name, std::size_t offset, std::uint32_t word) {
    return problemWith(data, name, withWord(readFile(data / name), offset, word));
  };
  constexpr std::size_t slots = 57600;
  constexpr std::uint32_t huge = 0xFFFF'FFFF, nan = 0x7FC0'0000;
  CHECK_CONTAINS(problem("cablingMap.bin", 20 * slots + 4, 1856),
                 "cablingMap.bin: FED 1200, link 1, chip 1: module index 1856 is not below 1856");
  CHECK_CONTAINS(problem("cablingMap.bin", 16 * slots + 4, 16), "its number in the module, 16,");
  CHECK_CONTAINS(problem("cablingMap.bin", 25 * slots, huge), "the highest slot, 4294967295, is past");
  CHECK_CONTAINS(problem("cablingMap.bin", 25 * slots + 128, huge), "would take 4294967295 bytes");
  CHECK_CONTAINS(problem("fedIds.bin", 0, huge), "fedIds.bin: byte 4: the FED ids would take");
  CHECK_CONTAINS(problem("fedIds.bin", 4, 1350), "fedIds.bin: 1350 is not the id of a pixel FED");
  CHECK_CONTAINS(problem("fedIds.bin", 4, 1201), "FED 1201 is listed twice");
  CHECK_CONTAINS(problem("gain.bin", 8 + 12 * 5 + 4, huge), "gain.bin: module 5: its range, bytes 8320 to 4294967295");
  CHECK_CONTAINS(problem("gain.bin", 8 + 8, 0), "has too few columns");
  CHECK_CONTAINS(problem("gain.bin", 8 + 4, 832), "does not give each column its four codes");
  CHECK_CONTAINS(problem("gain.bin", 24028, nan), "the gain step is nan");
  CHECK_CONTAINS(problem("gain.bin", 24032, 0), "a block has 0 rows");
  CHECK_CONTAINS(problem("gain.bin", 24048, huge), "the codes would take 4294967295 bytes");
  CHECK_CONTAINS(problem("cpefast.bin", 16, huge), "cpefast.bin: byte 16: there are 4294967295 modules");
  CHECK_CONTAINS(problem("cpefast.bin", 8, 0), "the pitch of the rows is 0");
  CHECK_CONTAINS(problem("cpefast.bin", 20 + 112 * 7 + 76, nan), "module 7: the matrix is no rotation");
  CHECK_CONTAINS(problem("cpefast.bin", 20 + 112 * 1856 + 3560 + 4, 97), "not the Phase-1 detector");
  CHECK_CONTAINS(problem("beamspot.bin", 4, nan), "beamspot.bin: y is nan");
}

TEST_CASE("What the format leaves open is ignored") {
  const DataSet data;
  constexpr std::size_t slots = 57600;
  data.write("fedIds.bin", withWord(readFile(data / "fedIds.bin"), 4, 40));
  data.write("gain.bin", withWord(readFile(data / "gain.bin"), 8 + 12 * 1900, 0xFFFF'FFFF));
  data.write("cablingMap.bin",
             withWord(withWord(readFile(data / "cablingMap.bin"), 12 * slots + 4, 9999), 20 * slots + 4, 65534));
  const Detector detector = read(data);
  CHECK(detector.cabling.fedIds().front() == 1201);
  CHECK(detector.cabling.chips().size() == idealDetector().cabling.chips().size() - 1);
}
