#include <fmt/format.h>

#include <cstring>

#include "Containers.h"
#include "Targets.h"
#include "job/Job.h"
#include "support/DaqBytes.h"
#include "support/DataSet.h"
#include "support/RandomPixels.h"

namespace pixreco::test {
namespace {

using Seeds = std::vector<std::string>;

const Folder& scratch() {
  static const Folder made;
  return made;
}

const std::string goodGeometry = "module,rows,cols,pitchX,pitchY\n0,8,8,0.01,0.01\n1,300,40,0.0025,0.01\n";
const std::string goodDigis = "event,module,row,col,adc\n1,0,1,1,9\n1,0,2,2,9\n1,1,299,39,15\n7,1,0,0,3\n";

/// Writes the input as a file, and runs a job on the folder.
auto jobOn(const char* file, const std::string& configuration) {
  return [=](const std::string& input) {
    scratch().write("geometry.csv", goodGeometry);
    scratch().write("digis.csv", goodDigis);
    scratch().write(file, input);
    detail::Configuration settings(configuration, "job");
    for (const auto& [key, value] :
         {std::pair("backend", "cpu"), {"threads", "1"}, {"batch", "8"}, {"onError", "skip"}})
      settings.setOption(key, value, key);
    settings.setOption("data", scratch().path(), "data");
    try {
      const detail::Outcome outcome = detail::Job(settings).run();
      return !outcome.error && outcome.skipped.empty();
    } catch (const std::runtime_error&) {
      return false;
    }
  };
}

Feds fedsOfSeed(unsigned seed) {
  return pack(idealDetector().cabling, randomPixels(idealDetector().geometry, seed, 3, 255));
}

/// Mends the checksums of a DAQ file, since hardly any changed payload would get past its own. An event with flags
/// is left as it is, so that wrong checksums are tried too.
std::string withRightChecksums(std::string file) {
  constexpr std::size_t fileHeaderBytes = 32, eventHeaderBytes = 24, flagsAt = 2, sizeAt = 16, checksumAt = 20;
  std::size_t event = file.starts_with("RAW_") ? fileHeaderBytes : 0;
  while (event + eventHeaderBytes <= file.size()) {
    std::uint32_t size = 0;
    std::memcpy(&size, &file[event + sizeAt], sizeof size);
    const std::string payload = file.substr(event + eventHeaderBytes, size);
    if (file[event + flagsAt] == 0) file = withWord(file, event + checksumAt, plainCrc32c(payload));
    event += eventHeaderBytes + size;
  }
  return file;
}

bool configure(const std::string& input) {
  if (input.find("plugins") != std::string::npos) return false;  // It would run whatever library it names.
  try {
    const detail::Configuration configuration(input, scratch() / "job.yaml");
    detail::Options options;
    configureAll(options, configuration.section("options"));
    const detail::Graph graph(configuration, options, JobInfo(), {});
    const detail::ConditionsStore conditions(graph);
    const detail::Provenance provenance{detail::JobIdentity(configuration, graph, options, {})};
    provenance.metadata({}, "");
    return !makePlan(graph).empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

Seeds configurationSeeds() {
  return {
      readFile("configs/phase1.yaml"), readFile("configs/simulate.yaml"),
      "include: [demo, run3]\nremove: modules.monitor\noptions: {shard: 1/3, pickEvents: [1, '2:3:4'], duration: "
      "1e3}\n",
      "source: &a {type: Simulation, run: 0x10}\nconditions:\n- {type: IdealConditions, runs: [1, 5]}\nmodules:\n"
      "  c: {type: RawToCluster, raw: source, badChips: [{module: 1, chip: 3}], morphingRegion: [{layer: [1, 2]}]}\n"
      "outputs: {tables: {c: c.digis}, path: out.h5, compression: 3}\n"};
}

constexpr std::array outputFiles = {"provenance.json", "events.csv", "counts.csv", ".state"};
constexpr char nextFile = '\xFF';

/// The input is a CSV output's files, one after another.
bool readOutput(const std::string& input) {
  std::size_t at = 0;
  for (const char* name : outputFiles) {
    const std::size_t end =
        name == outputFiles.back() ? input.size() : std::min(input.find(nextFile, at), input.size());
    scratch().write(std::string("out/") + name, input.substr(at, end - at));
    at = std::min(end + 1, input.size());
  }
  if (input.starts_with(nextFile)) fs::remove(scratch() / "out/provenance.json");  // plain CSV files
  try {
    detail::loadPlugins();
    detail::StoredOutput output(scratch() / "out");
    for (std::size_t event = output.eventCount(); event-- > 0;) {
      output.event(event);
      for (std::size_t table = 0; table < output.tables().size(); ++table) output.read(event, table);
    }
    const detail::Provenance provenance = detail::Provenance::read(output.metadata(), output.path());
    detail::histogramsOf(output.metadata(), output.path());
    return !provenance.job.difference(provenance.job);
  } catch (const std::runtime_error&) {
    return false;
  }
}

Seeds outputSeeds() {
  jobOn("digis.csv",
        fmt::format("include: phase2\nremove: outputs\noutputs: {{tables: {{counts: clusters.counts}}, path: {}}}\n"
                    "options: {{force: true}}",
                    scratch() / "seed/"))(goodDigis);
  std::string seed;
  for (const char* name : outputFiles) seed += readFile(scratch() / "seed/" + name) + nextFile;
  seed.pop_back();
  return {seed};
}

}  // namespace

FuzzTargets jobTargets() {
  const auto counting = [](const std::string& type) {
    return "source: {type: " + type + "}\nmodules: {n: {type: RowCounter, table: source.bytes}}";
  };
  return {
      {"raw.bin",
       {[] { return Seeds{bytesOf(fedsOfSeed(1)), bytesOf(fedsOfSeed(2)) + bytesOf({}) + bytesOf(fedsOfSeed(3))}; },
        jobOn("raw.bin", counting("RawFile"))}},
      {"raw.bin-shard",
       {[] { return Seeds{bytesOf(fedsOfSeed(1)) + bytesOf({}) + bytesOf(fedsOfSeed(2))}; },
        jobOn("raw.bin", counting("RawFile") + "\noptions: {shard: 0/2}")}},
      {"daq",
       {[] {
          return Seeds{daqEvent(1, fedsOfSeed(1)), daqFile(1, {daqEvent(1, fedsOfSeed(2))}),
                       daqFile(2, {daqEvent(1, fedsOfSeed(3)), daqEvent(2, {})})};
        },
        [run = jobOn("a.raw", counting("DaqFile"))](const std::string& input) {
          return run(withRightChecksums(input));
        }}},
      {"digis.csv",
       {[] { return Seeds{goodDigis, "# note\r\nADC;\"col\";row;module;event\r\n9,0;1;1;0;1\r\n\r\n"}; },
        jobOn("digis.csv", "include: phase2")}},
      {"digis.csv.gz",
       {[] { return Seeds{gzipped(goodDigis), gzipped(goodDigis) + gzipped("8,0,1,1,1\n")}; },
        jobOn("digis.csv", "include: phase2")}},
      {"plane.csv",
       {[] { return Seeds{"n,x,y,q\n1,1,1,0.5\n7,8,8,2\n", "y\tx\tnote\tq\tn\n1.0\t2\ta\t1e2\t9\n"}; },
        jobOn("plane.csv",
              "include: phase2\nsource: {file: [plane.csv, plane.csv], planes: [0, 1], firstIndex: 1, "
              "chargeScale: 10, columns: {event: n, row: x, col: y, adc: q}}")}},
      {"times.csv",
       {[] { return Seeds{"time,module,row,col\n5,0,1,1\n1.5,1,2,2\n90,0,3,3\n", "time detId row col\n-1e3 1 0 0\n"}; },
        jobOn("digis.csv", "include: phase2\nsource: {timeWindow: 2, timeDisorder: 10}")}},
      {"hits.h5",
       {[] { return Seeds{std::string(5, '\0') + "\1\1\2\3\4\2\1\5\6\7", "\4\5\2\3\6" + std::string(26, '\0')}; },
        [run = jobOn("digis.csv", "include: phase2")](const std::string& input) { return run(hdf5TableOf(input)); }}},
      {"mask.csv",
       {[] {
          return Seeds{"module,row,col\n0,1,1\n1,299,39\n", "module,row,col,note\n# hot\n0,1,1,\"a\n\"\"b\"\"\"\n"};
        },
        jobOn("mask.csv", "include: phase2\nmodules: {clusters: {noisyPixelsFile: mask.csv}}")}},
      {"configuration", {configurationSeeds, configure}},
      {"output", {outputSeeds, readOutput}}};
}

}  // namespace pixreco::test
