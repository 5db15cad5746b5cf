// The tracks of real events, against those of pixeltrack-standalone.
#include <fmt/format.h>

#include <sstream>

#include <pixreco/conditions/StandaloneFiles.h>

#include "CompareTracks.h"
#include "StoredTracks.h"
#include "support/Catch.h"
#include "support/ReferenceData.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

struct RealMode {
  TrackMode mode;
  const char* configuration;
  const char* expected;
};

constexpr RealMode realModes[] = {{TrackMode::Quadruplets, "configs/tracks.yaml", "cms-opendata-tracks"},
                                  {TrackMode::Triplets, "configs/triplets.yaml", "cms-opendata-triplets"}};

/// The peer's count for each stage of an event. A line is `event,stage,peer,spec`.
std::map<std::string, std::uint32_t> peerCounts(const RealMode& mode, int event) {
  std::istringstream lines(readFile(fmt::format("{}/expected/{}/stages.csv", reference(), mode.expected)));
  std::map<std::string, std::uint32_t> counts;
  std::string number, stage, peer, rest;
  while (getline(lines, number, ',') && getline(lines, stage, ',') && getline(lines, peer, ',') &&
         getline(lines, rest)) {
    if (number == std::to_string(event)) counts[stage] = std::stoul(peer);
  }
  return counts;
}

}  // namespace

BACKEND_TEST("CMS Open Data events give the expected tracks and vertices") {
  SKIP_IF(whyNoReference());
  for (const RealMode& mode : realModes) {
    const JobResult job = runJob(mode.configuration, backend, {"options.data=" + reference() + "/data/cms-opendata"});
    const Folder folder;
    for (const auto& [name, text] : job.files) folder.write(name + ".csv", text);
    const CommandResult comparison = referenceScript(
        "check_tracks.py", fmt::format("'{}/expected/{}' '{}'", reference(), mode.expected, folder.path()));
    INFO(comparison.out << comparison.err);
    CHECK(comparison.status == 0);
  }
}

BACKEND_TEST("The peer's own hits give exactly its doublets and connections") {
  SKIP_IF(whyNoReference());
  const Geometry geometry = standalone::readGeometry(reference() + "/data/cms-opendata/cpefast.bin");
  const Csv table = parseCsv(shell(fmt::format("gzip -dc '{}/expected/cms-opendata/hits.csv.gz'", reference())).out);
  for (const RealMode& mode : realModes) {
    for (const int event : {1, 2}) {
      const std::map<std::string, std::uint32_t> peer = peerCounts(mode, event);
      const PlainTracks found =
          checkAgainstBruteForce(backend, storedHits(table, event), phase1Options(mode.mode), geometry);
      for (std::size_t pair = 0; pair < found.doubletsOfPair.size(); ++pair) {
        CHECK(found.doubletsOfPair[pair] == peer.at(fmt::format("doublets{}", pair)));
      }
      CHECK(found.doublets == peer.at("doublets"));
      CHECK(found.connectionsTested == peer.at("connectionsTested"));
      CHECK(found.connectionsAligned == peer.at("connectionsAligned"));
      CHECK(found.connections == peer.at("connections"));
      CHECK(found.connectedCells == peer.at("connectedCells"));
    }
  }
}
