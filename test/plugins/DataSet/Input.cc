#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

Feds eventOf(std::uint32_t clusters) {
  std::vector<Pixels::Row> pixels;
  for (std::uint32_t i = 0; i < clusters; ++i) pixels.push_back(pixel(i, 5, 5));
  return pack(idealDetector().cabling, pixels);
}

}  // namespace

BACKEND_TEST("Events that straddle or span the reader's blocks come out whole and in order") {
  std::vector<Feds> events;
  std::vector<double> clusters;
  for (std::uint32_t i = 0; i < 60; ++i) {
    events.push_back(eventOf(clusters.emplace_back(i % 13)));
    events.back()[7] = std::vector<std::uint64_t>(i == 20 ? 1'300'000 : i * 7919 % 60'000);  // another detector's
  }
  const DataSet data(events);
  for (const char* readers : {"source.readers=1", "source.readers=5"})
    CHECK(data.run(backend, {readers}).table("counts")["nClusters"] == clusters);
}

BACKEND_TEST("A file that is held in memory is cycled") {
  const DataSet data({eventOf(1), eventOf(0), eventOf(3)});
  Csv counts = data.run(backend, {"source.cycle=true", "options.maxEvents=8", "options.batch=5"}).table("counts");
  CHECK(counts["event"] == std::vector<double>{1, 2, 3, 1, 2, 3, 1, 2});
  CHECK(counts["nClusters"] == std::vector<double>{1, 0, 3, 1, 0, 3, 1, 0});
}

TEST_CASE("A later file that cannot be read ends a cycled job in its turn") {
  const DataSet data({eventOf(1), eventOf(2)});
  data.write("second.bin", "no");
  const JobResult job =
      data.run("cpu", {"source.cycle=true", "source.file=[raw.bin, second.bin]", "options.maxEvents=4"});
  CHECK(job.table("counts")["event"] == std::vector<double>{1, 2});
  CHECK_CONTAINS(job.error, "second.bin: event 1");
}

TEST_CASE("A damaged raw.bin yields its whole events and then fails") {
  const DataSet data;
  const std::string whole = bytesOf(eventOf(1)) + bytesOf(eventOf(2)), last = bytesOf(eventOf(2));
  const auto problem = [&](const std::string& tail, const std::string& change = "options.batch=8") {
    data.write("raw.bin", whole + tail);
    const JobResult job = data.run("cpu", {change});
    CHECK(job.table("counts")["nClusters"] == std::vector<double>{1, 2});
    return job.error;
  };
  for (const std::size_t length : {1, 4, 7, 11, 12, 30, 36, 67})
    CHECK_CONTAINS(problem(last.substr(0, length)), "raw.bin: event 3, byte ");
  CHECK_CONTAINS(problem(last.substr(0, 20), "source.cycle=true"),
                 "event 3, byte 108: FED 1200 claims 24 bytes, but the file ends after 8 more");
  CHECK_CONTAINS(problem(withWord(last, 8, 0xFFFF'FFFF)), "FED 1200 claims 4294967295 bytes");
  CHECK_CONTAINS(problem(withWord(last, 0, 0xFFFF'FFFF)), "the event claims 4294967295 FEDs");
  CHECK_CONTAINS(problem(withWord(last, 36, 1200)), "byte 140: FED 1200 occurs twice in the event");

  data.write("raw.bin", "");
  CHECK_FAILS(data.run("cpu"), "raw.bin: the file is empty");
}

BACKEND_TEST("Corrupt FED content is data and is summed up by type") {
  const DataSet data(
      {{{1200, fragmentOf(1200, std::vector<std::uint32_t>(5000, 1 << 26 | 28 << 21))}, {1201, {0}}}, eventOf(2)});
  JobResult job = data.run(backend);
  CHECK(job.error == "");
  CHECK(job.table("errors")["type"].size() == 5001);
  CHECK(job.results["clusters.errors"] == std::map<std::string, double>{{"28", 5000}, {"34", 1}});
}

BACKEND_TEST("The validator fails the job on a mismatch") {
  const DataSet data({eventOf(1), eventOf(2)});
  const auto validate = [&](const std::vector<std::uint32_t>& counts) {
    data.write("digicluster.bin", {reinterpret_cast<const char*>(counts.data()), 4 * counts.size()});
    return data.run(backend, {}, "configs/validate.yaml");
  };
  CHECK(validate({1, 2, 1, 2, 4, 2}).results["validator"]["events that match"] == 2);
  CHECK_CONTAINS(validate({1, 2, 1, 2, 4, 3}).error,
                 "digicluster.bin: expected 2 modules, 4 digis and 3 clusters, but found 2, 4 and 2");
  CHECK_CONTAINS(validate({1, 2, 1, 2, 5, 2}).error, "failed on event 2");
  CHECK_CONTAINS(validate({0, 2, 1, 2, 4, 2}).error, "failed on event 1");
  CHECK_CONTAINS(validate({1, 2, 1}).error, "events 1 to 1 only");
  CHECK_FAILS(validate({1, 2, 1, 2}), "byte 12: the last record is cut short");
}

BACKEND_TEST("A shard finds its events across the stretches of a file") {
  std::vector<Feds> events;
  std::vector<double> clustersOfShard;
  for (std::uint32_t i = 0; i < 40; ++i) {
    events.push_back(eventOf(i % 13));
    if (i % 3 == 1) clustersOfShard.push_back(i % 13);
    // Another detector's fragment, and in some events one that has no header.
    events.back()[7] = fragmentOf(7, std::vector<std::uint32_t>(i == 19 ? 1'100'000 : i * 7919 % 60'000));
    if (i % 5 == 0) events.back()[8] = std::vector<std::uint64_t>(i);
  }
  const DataSet data(events);
  CHECK(data.run(backend, {"options.shard=1/3", "source.readers=3"}).table("counts")["nClusters"] == clustersOfShard);

  fs::resize_file(data / "raw.bin", fs::file_size(data / "raw.bin") - 1);
  const JobResult cut = data.run(backend, {"options.shard=1/3"});
  CHECK(cut.table("counts")["nClusters"] == clustersOfShard);
  CHECK_CONTAINS(cut.error, "raw.bin: event 40, byte ");
}

TEST_CASE("A block of very many tiny events is given out whole") {
  std::vector<Feds> events(9000);
  events.back() = eventOf(3);
  const JobResult job = DataSet(events).run("cpu", {"options.skipEvents=8998"});
  CHECK(job.table("counts")["nClusters"] == std::vector<double>{0, 3});
}
