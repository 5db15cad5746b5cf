#include "support/Catch.h"
#include "support/DaqBytes.h"
#include "support/DataSet.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

Feds randomFeds(unsigned seed) {
  Feds feds = pack(idealDetector().cabling, randomPixels(idealDetector().geometry, seed, 30, 255));
  feds[735] = fragmentOf(735, {1, 2, 3});  // another detector's
  return feds;
}

}  // namespace

TEST_CASE("The tests' checksum is CRC-32C") { CHECK(plainCrc32c("123456789") == 0xE306'9283); }

BACKEND_TEST("DAQ files of every version give what raw.bin gives") {
  const DataSet data({randomFeds(1), randomFeds(2), {}, randomFeds(4)});
  data.write("ls2.raw", daqEvent(1, randomFeds(1), 5));
  data.write("ls9.raw", daqFile(1, {daqEvent(2, randomFeds(2)), daqEvent(3, {})}));
  data.write("ls10.raw", daqFile(2, {}));
  data.write("ls11.raw", daqFile(2, {daqEvent(4, randomFeds(4))}));
  const JobResult daq = data.run(backend, {}, "configs/daq.yaml");
  CHECK(daq.error == "");
  CHECK(daq.table("hits")["charge"].size() > 50);
  CHECK((daq.files == data.run(backend).files));
  CHECK(daq.eventIds.at("run") == std::vector<double>(4, 316000));
  CHECK(daq.eventIds.at("luminosityBlock") == std::vector<double>(4, 7));
}

TEST_CASE("The DAQ writer writes the format and refuses what it cannot hold") {
  const Feds one = {{1200, fragmentOf(1200, {5})}};
  const DataSet data({one, {{1201, {}}}});
  CHECK(data.run("cpu", {"source.run=316000"}, "configs/to-daq.yaml").error == "");
  std::string expected = daqFile(2, {daqEvent(1, one), daqEvent(2, {})});
  for (const std::size_t block : {20, 32 + 8, 32 + 48 + 8}) expected = withWord(expected, block, 1);
  CHECK(readFile(data / "events.raw") == expected);

  data.write("raw.bin", bytesOf(one) + bytesOf({{1201, fragmentOf(1200, {})}}));
  CHECK_FAILS(data.run("cpu", {}, "configs/to-daq.yaml"), "events.raw: the file exists");
  CHECK_CONTAINS(data.run("cpu", {"options.force=true"}, "configs/to-daq.yaml").error,
                 "FED 1201: its header has another id");
  CHECK(readFile(data / "events.raw") == expected);

  data.write("raw.bin", bytesOf(one) + "cut");
  CHECK_CONTAINS(data.run("cpu", {"options.force=true"}, "configs/to-daq.yaml").error, "cut short");
  CHECK(readFile(data / "events.raw") == expected);
  CHECK(fs::exists(data / "events.raw.unfinished"));

  fs::remove(data / "events.raw");
  CHECK_CONTAINS(data.run("cpu", {}, "configs/to-daq.yaml").error, "cut short");
  CHECK(fs::exists(data / "events.raw.incomplete"));
}

TEST_CASE("A damaged or foreign DAQ file is refused with the cause") {
  const DataSet data;
  const Feds feds = {{1200, fragmentOf(1200, {5})}};
  const std::string good = daqEvent(1, feds), payload = good.substr(24), file = daqFile(2, {good, good});
  const auto problem = [&](const std::string& bytes) {
    data.write("a.raw", bytes);
    return data.run("cpu", {}, "configs/daq.yaml").error;
  };
  CHECK(problem(file) == "");
  CHECK_CONTAINS(problem(bytesOf(feds)), "a.raw: byte 0: this is no DAQ file");
  CHECK_CONTAINS(problem("RAW_0003" + file.substr(8)), "byte 4: the file's header has a version other than");
  CHECK_CONTAINS(problem(withWord(file, 8, 10)), "the file's header claims 10 bytes");
  CHECK_CONTAINS(problem(file.substr(0, 20)), "the file's header would take 32 bytes");
  CHECK_CONTAINS(problem(file.substr(0, 80)), "the file has 80 bytes, but its header says 128");
  CHECK_CONTAINS(problem(withWord(file, 12, 3)), "the file has 2 events, but its header says 3");
  CHECK_CONTAINS(problem(file.substr(0, 90)), "byte 80: an event's header would take 24 bytes");
  CHECK_CONTAINS(problem(file.substr(0, 110)), "byte 104: event 1 would take 24 bytes, but the file ends after 6 more");
  CHECK_CONTAINS(problem(withWord(file, 80, 4)), "byte 80: an event's header has version 4");
  CHECK_CONTAINS(problem(withWord(file, 96, 0xFFFF'FFFF)), "event 1 claims 4294967295 bytes; the limit is");
  CHECK_CONTAINS(problem(withWord(file, 112, 6)), "byte 104: the payload's checksum is");
  CHECK_CONTAINS(problem(daqEventOfPayload(1, payload + payload)), "FED 1200 occurs twice");
  CHECK_CONTAINS(problem(daqEventOfPayload(1, payload.substr(8))), "a trailer claims a fragment of 24 bytes");
  CHECK_CONTAINS(problem(daqEventOfPayload(1, std::string(8, 0))), "a trailer claims a fragment of 0 bytes");
  CHECK_CONTAINS(problem(daqEventOfPayload(1, "odd")), "no whole 64-bit words");
  CHECK_FAILS(data.run("cpu", {"source.file=*.daq"}, "configs/daq.yaml"), "*.daq: no file matches this pattern");
}

namespace {

/// An event with a fragment of the trigger control system, whose twelfth word after the header is the event's number.
Feds withTcds(Feds feds, std::uint64_t number, std::uint32_t fed = 1024) {
  std::vector<std::uint64_t>& fragment = feds[fed] = fragmentOf(fed, std::vector<std::uint32_t>(40));
  fragment[12] = number;
  return feds;
}

}  // namespace

TEST_CASE("A DAQ event has the number of its TCDS fragment") {
  const DataSet data;
  const Feds pixel = {{1200, fragmentOf(1200, {5})}};
  data.write("a.raw", daqFile(2, {daqEvent(1, pixel), daqEvent(2, withTcds(pixel, 5'000'000'123)),
                                  daqEvent(3, withTcds(pixel, 77, 1099))}));
  const auto numbers = [&](const std::vector<std::string>& changes) {
    return data.run("cpu", changes, "configs/daq.yaml").eventIds.at("event");
  };
  CHECK(numbers({}) == std::vector<double>{1, 5'000'000'123, 77});
  CHECK(numbers({"source.useL1EventID=true"}) == std::vector<double>{1, 2, 3});
  CHECK(numbers({"options.pickEvents=[5000000123]"}) == std::vector<double>{5'000'000'123});
  CHECK(numbers({"options.shard=1/2"}) == std::vector<double>{5'000'000'123});

  CHECK(data.run("cpu", {"source.type=DaqFile", "daq.file=copy.daq"}, "configs/to-daq.yaml").error == "");
  CHECK(numbers({"source.file=copy.daq"}) == std::vector<double>{1, 5'000'000'123, 77});

  data.write("a.raw", daqEvent(1, withTcds(withTcds(pixel, 8), 9, 1025)));
  CHECK_CONTAINS(data.run("cpu", {}, "configs/daq.yaml").error, "the TCDS fragment of FED 1024 says event 8");
}

TEST_CASE("An empty DAQ file is passed over") {
  const DataSet data;
  data.write("a.raw", "");
  data.write("b.raw", daqEvent(4, {}));
  const CommandResult result = command("run daq --backend cpu --data " + data.path());
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "1 event");
  CHECK_CONTAINS(result.err, "a.raw: passing over an empty file");
}

TEST_CASE("The DAQ writer can name and flag its files as CMSSW expects") {
  const DataSet data({{}, {}, {}});
  const std::vector<std::string> changes = {"source.run=7", "source.eventsPerRun=2", "daq.filePerBlock=true",
                                            "daq.simulated=true"};
  CHECK(data.run("cpu", changes, "configs/to-daq.yaml").error == "");
  CHECK(!fs::exists(data / "events.raw"));
  constexpr std::size_t fileHeaderBytes = 32, eventBytes = 24;
  const std::string first = readFile(data / "run000007_ls0001_index000000.raw");
  CHECK(first.size() == fileHeaderBytes + 2 * eventBytes);
  CHECK(first.substr(fileHeaderBytes, 4) == littleEndian(6, 2) + littleEndian(1, 2));
  CHECK(readFile(data / "run000008_ls0001_index000000.raw").size() == fileHeaderBytes + eventBytes);
  CHECK(data.run("cpu", {}, "configs/daq.yaml").eventIds.at("run") == std::vector<double>{7, 7, 8});

  std::vector<std::string> forced = changes;
  forced.emplace_back("options.force=true");
  CHECK_FAILS(data.run("cpu", forced, "configs/to-daq.yaml"), "remove the old files of blocks first");
}
