#include "support/Catch.h"

using namespace pixreco::test;

namespace {

const std::string geometry = "module,rows,cols,pitchX,pitchY\n0,100,50,0.005,0.01\n1,20,20,0.005,0.01\n";
const std::string header = "event,module,row,col,adc\n";
const std::string digis = header + "7,0,10,20,5\n7,1,19,19,9\n7,0,11,20,5\n3,0,99,49,15\n";

JobResult run(const std::string& geometryText, const std::string& digiText, std::vector<std::string> changes = {}) {
  const Folder folder;
  folder.write("geometry.csv", geometryText);
  folder.write("digis.csv", digiText);
  changes.push_back("options.data=" + folder.path());
  return runJob("configs/phase2.yaml", "cpu", changes);
}

std::string problem(const std::string& geometryText, const std::string& digiText) {
  try {
    return run(geometryText, digiText).error;
  } catch (const std::exception& error) {
    return error.what();
  }
}

std::string replaced(const std::string& text, const std::string& what, const std::string& with) {
  const std::size_t at = text.find(what);
  return at == std::string::npos ? text
                                 : text.substr(0, at) + with + replaced(text.substr(at + what.size()), what, with);
}

}  // namespace

TEST_CASE("Five columns describe a telescope") {
  Csv hits = run(geometry, digis, {"conditions.beamSpot=[0, 0, -2]"}).table("hits");
  CHECK(hits["event"] == std::vector<double>{7, 7, 3});
  CHECK(hits["detectorIndex"] == std::vector<double>{0, 1, 0});
  CHECK(hits["charge"] == std::vector<double>{18500, 22000, 58000});
  CHECK(std::abs(hits["xGlobal"][0] - (11 - 50) * 0.005) < 1e-7);
  CHECK(std::abs(hits["yGlobal"][0] - (20.5 - 25) * 0.01) < 1e-7);
  CHECK(hits["zGlobal"][0] == 2);
}

TEST_CASE("Text tables as people save them give the same result") {
  const auto clean = run(geometry, digis).files;
  const std::vector<std::function<std::string(std::string)>> variants = {
      [](const std::string& text) { return replaced(text, "\n", "\r\n"); },
      [](const std::string& text) { return replaced(text, "\n", "\r"); },
      [](const std::string& text) { return "# " + text; },
      [](const std::string& text) { return "\xEF\xBB\xBF" + text; },
      [](const std::string& text) { return replaced(text, ",", "\t"); },
      [](const std::string& text) { return replaced(text, ",", "   "); },
      [](const std::string& text) { return replaced(text, ",", " , "); },
      [](const std::string& text) { return replaced(replaced(text, ",", ";"), ".", ","); },
      [](const std::string& text) { return replaced(replaced(text, "module", "MODULE"), "pitchX", "Pitchx"); },
      [](const std::string& text) { return "\"" + replaced(replaced(text, ",", "\",\""), "\n", "\"\n\"") + "\""; },
      [](const std::string& text) { return "\n" + replaced(text, "\n", "\n\n,,,,\n"); },
      [](const std::string& text) { return "Test beam; the 3\" module, run 5\n\n" + text; },
      [](const std::string& text) {
        return replaced(text, "\n", ",\"a note, on\ntwo lines\"\n").replace(text.find('\n'), 23, ",note");
      },
      [](const std::string& text) { return replaced(text, "\n", ",\n"); },
      [](const std::string& text) { return replaced(text, ",20,", ",20.0,"); },
      [](const std::string& text) { return text.substr(0, text.size() - 1); }};
  for (const auto& variant : variants) {
    INFO(variant(geometry));
    CHECK(run(variant(geometry), variant(digis)).files == clean);
  }
  CHECK(run("pitchY,module,cols,rows,pitchX\n0.01,1,20,20,5e-3\n0.01,0,50,100,.005\n", digis).files == clean);
}

TEST_CASE("A bad digi is an error with its file and line") {
  const auto line = [](const std::string& text) { return problem(geometry, digis + "\n" + text + "\n"); };
  CHECK_CONTAINS(line("4,1,20,0,1"), "digis.csv:7: row 20, col 0 is outside module 1");
  CHECK_CONTAINS(line("4,2,0,0,1"), "digis.csv:7: the geometry has no module 2");
  CHECK_CONTAINS(line("4,0,-1,0,1"), "digis.csv:7: row is '-1', which is negative");
  CHECK_CONTAINS(line("4,0,1.5,0,1"), "digis.csv:7: row is '1.5', which is not a whole number");
  CHECK_CONTAINS(line("4,0,1.000,0,1"), "could mean thousands or decimals");
  CHECK_CONTAINS(line("4,0,0,0,70000"), "adc is '70000', which is above 65535");
  CHECK_CONTAINS(line("4,0,0,0,n/a"), "which is not a number");
  CHECK_CONTAINS(line("4,0,0,,1"), "digis.csv:7: col has no value");
  CHECK_CONTAINS(line("4,0,0,0"), "digis.csv:7: the line has 4 fields, but the header has 5");
  CHECK_CONTAINS(line("4,0,0,0,1,5"), "the line has 6 fields");
  CHECK_CONTAINS(line("4,0,0,0,\"1"), "digis.csv:7: a quotation mark is never closed");
  CHECK_CONTAINS(line("7,0,0,0,1"), "digis.csv:7: event 7 comes back after other events; it began on line 2");
  CHECK_CONTAINS(problem(geometry, replaced(digis, "row", "y")), "digis.csv:1: the header lacks the column row");
  CHECK_CONTAINS(problem(geometry, replaced(digis, "adc", "ADC (counts)")), "'ADC (counts)' looks like adc");
  CHECK_CONTAINS(problem(geometry, replaced(digis, "adc", "adc,ADC")), "two columns are named adc");
  CHECK_CONTAINS(problem(geometry, ""), "digis.csv: the file is empty");
  CHECK_CONTAINS(problem(geometry, header), "the table has no rows");
  CHECK_CONTAINS(problem(geometry, std::string("\xFF\xFE"
                                               "e\0v\0",
                                               6)),
                 "not UTF-8");
  CHECK(run(geometry, digis + "4,2,0,0,1\n").table("counts")["event"] == std::vector<double>{7, 3});
  CHECK(run(geometry, digis + "4,0,0").table("counts")["event"] == std::vector<double>{7, 3});
  CHECK(run(geometry, digis + "3,0,0").table("counts")["event"] == std::vector<double>{7});
}

TEST_CASE("A bad module is an error with its file and line") {
  const auto with = [](const std::string& columns, const std::string& first, const std::string& second) {
    return problem(
        "module,rows,cols,pitchX,pitchY," + columns + "\n0,100,50,1,1," + first + "\n1,20,20,1,1," + second + "\n",
        digis);
  };
  CHECK(with("r11,r12,r21,r22", "0,1,-1,0", "0.707,0.707,-0.707,0.707") == "");
  CHECK_CONTAINS(with("r11", "1", "2"), "geometry.csv:3: module 1: the matrix is no rotation: its row 1 has length 2");
  CHECK_CONTAINS(with("r33", "-1", "1"), "geometry.csv:2: module 0: the matrix is no rotation: it is a reflection");
  CHECK_CONTAINS(with("r11,r12", "0.6,0.8", "1,0"), "not perpendicular");
  CHECK_CONTAINS(with("layer", "2", "1"), "geometry.csv:3: module 1: layer 1 comes after layer 2");
  CHECK_CONTAINS(with("detId", "5", "5"), "geometry.csv:3: module 1: its detector id, 5, is also that of module 0");
  CHECK_CONTAINS(with("z", "1", "inf"), "geometry.csv:3: z is 'inf', which is not a number");
  CHECK_CONTAINS(with("z (mm)", "1", "2"), "geometry.csv:1: the column 'z (mm)' looks like z");
  CHECK_CONTAINS(with("z", "1", "\"1,250\""), "geometry.csv:3: z is '1,250', which could mean thousands");
  CHECK_CONTAINS(with("barrel", "1", "2"), "barrel is '2', which is above 1");
  CHECK_CONTAINS(problem(geometry + "3,1,1,1,1\n", digis), "geometry.csv:4: there is a module 3 but no module 2");
  CHECK_CONTAINS(problem(geometry + "1,1,1,1,1\n", digis), "geometry.csv:4: module 1 is also on line 3");
  CHECK_CONTAINS(problem(geometry + "2,2049,1,1,1\n", digis), "rows is '2049', which is above 2048");
  CHECK_CONTAINS(problem(geometry + "2,0,1,1,1\n", digis), "geometry.csv:4: module 2: 0 rows is not from 1 to 2048");
  CHECK_CONTAINS(problem(geometry + "2,1,1,-1,1\n", digis), "not positive");
}

TEST_CASE("An event that comes back is found among unordered numbers of any size") {
  std::string text = header;
  const auto numberOf = [](std::uint64_t i) {
    return std::to_string(i % 3 == 0 ? i * 0x9E37'79B9'7F4A'7C15 : 5000 - i);
  };
  constexpr std::uint64_t events = 1200;
  for (std::uint64_t i = 0; i < events; ++i) text += numberOf(i) + ",0,1,1,9\n";
  const std::vector<std::string> skipAll = {"options.skipEvents=9999"};
  CHECK(run(geometry, text, skipAll).error == "");
  for (const std::uint64_t i : {0, 1, 600, 601, 1199 - 1}) {
    CHECK_CONTAINS(
        run(geometry, text + numberOf(i) + ",0,1,1,9\n", skipAll).error,
        "event " + numberOf(i) + " comes back after other events; it began on line " + std::to_string(i + 2));
  }
}

TEST_CASE("An event's number may be spelled in several ways") {
  const JobResult job = run(geometry, header + "7,0,1,1,9\n7.0,0,5,5,9\n\"7\",0,9,9,9\n77,0,1,1,9\n");
  CHECK(job.table("counts")["nDigis"] == std::vector<double>{3, 1});
}

TEST_CASE("A row that is commented out is passed over, whichever column comes first") {
  const JobResult job = run(geometry, "module,event,row,col,adc\n0,7,1,1,9\n#0,7,5,5,9\n");
  CHECK(job.table("counts")["nDigis"] == std::vector<double>{1});
}

TEST_CASE("A bad digi fails only its own event") {
  const std::string text = header + "1,0,1,1,9\n2,0,1,1,9\n2,0,x,1,9\n3,0,1,1,9\n";
  CHECK(run(geometry, text, {"options.onError=skip"}).skipped == std::vector<std::uint64_t>{2});

  const std::string shortFirstRow = header + "1,0,1,1,9\n2,0\n2,0,1,1,9\n3,0,1,1,9\n";
  CHECK(run(geometry, shortFirstRow, {"options.onError=skip"}).skipped == std::vector<std::uint64_t>{2});

  const JobResult shard = run(geometry, text, {"options.shard=0/2"});
  CHECK(shard.error == "");
  CHECK(shard.table("counts")["event"] == std::vector<double>{1, 3});
}

TEST_CASE("What is odd about the text inputs is named in a warning") {
  const Folder folder;
  folder.write("geometry.csv", "module,rows,cols,pitchX,pitchY,barrel,height\n0,9,9,1,1,True,5\n");
  folder.write("a.csv", header);
  folder.write("b.csv", header + "1,0,1,1,9\n2,0,1,1,9\n");
  folder.write("c.csv", "time," + header + "0,3,0,1,1,9\n0,2,0,1,1,9\n");
  const CommandResult result = command("run phase2 --backend cpu --set 'source.file=?.csv' --data " + folder.path());
  CHECK(result.status == 0);
  CHECK_CONTAINS(result.out, "4 events");
  CHECK_CONTAINS(result.err, "geometry.csv:1: ignoring the column 'height'");
  CHECK_CONTAINS(result.err, "a.csv: passing over a table without rows");
  CHECK_CONTAINS(result.err, "c.csv:1: ignoring the column 'time'");
  CHECK_CONTAINS(result.err, "c.csv:3: event 2 is also at " + folder / "b.csv" + ":3");
}

TEST_CASE("Run numbers do not wrap around") {
  const std::string text = header + "1,0,1,1,9\n2,0,1,1,9\n";
  const JobResult job = run(geometry, text, {"source.run=4294967295", "source.eventsPerRun=1"});
  CHECK(job.eventIds.at("run") == std::vector<double>{4294967295});
  CHECK_CONTAINS(job.error, "the run of event 2 would be above 4294967295");
}
