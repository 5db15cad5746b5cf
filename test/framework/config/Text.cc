#include "config/Configuration.h"
#include "support/Catch.h"

using namespace pixreco::test;

namespace {

pixreco::detail::Configuration configurationOf(const std::string& text) { return {text, "job.yaml"}; }

std::string titleInFile(const std::string& yaml) {
  return configurationOf("source:\n  title: " + yaml).section("source").at("title").as<std::string>();
}

pixreco::Setting valueOfFlag(const std::string& typed) {
  pixreco::detail::Configuration configuration = configurationOf("source: {}");
  configuration.set("source.key=" + typed);
  return configuration.section("source").at("key");
}

}  // namespace

TEST_CASE("A flag's text is kept as it was typed") {
  for (const char* text : {"Run #5 results", "#5", "!f", "&more text", "*it's*.raw", "Run 5: results", "a: b: c", "- 5",
                           "-", "> 5 GeV", "|x|", "@home", "%done", "---", "a, b", "?", "007", "C:\\new", "a=b"})
    CHECK(valueOfFlag(text).as<std::string>() == text);
}

TEST_CASE("A flag's value may be YAML") {
  CHECK(valueOfFlag("'[new] #5'").as<std::string>() == "[new] #5");
  CHECK(valueOfFlag("!!str 5").as<std::string>() == "5");
  CHECK(valueOfFlag(" 5 ").as<int>() == 5);
  CHECK(valueOfFlag("[1, 2]").as<std::vector<int>>() == std::vector{1, 2});
  CHECK(valueOfFlag("{a: 1}").at("a").as<int>() == 1);
  CHECK(valueOfFlag("a: 1").at("a").as<int>() == 1);
  CHECK(valueOfFlag("null").isNull());
}

TEST_CASE("A flag's value that is neither is refused with the way to write it") {
  for (const char* text : {"[new] title", "\"open", "'Run' #5", "{a: !f}"})
    CHECK_FAILS(valueOfFlag(text), "put all of it in YAML's quotation marks");
  CHECK_FAILS(valueOfFlag("[new]").as<std::string>(), "needs quotation marks");
}

TEST_CASE("A quotation mark that is not closed is refused where it opens") {
  for (const char* yaml : {"\"My run\n  other: 1\n", "'My run\n", "\"My run", "&a \"My \\\"\n", "'it''s\n"})
    CHECK_FAILS(titleInFile(yaml), "job.yaml:2:10: not valid YAML: the quotation mark here is never closed");
  CHECK_FAILS(titleInFile("\"My run\n  wafer: 6\"\n"), "job.yaml:2:10: not valid YAML: the quotation mark here is not");
  CHECK_FAILS(configurationOf("\xEF\xBB\xBFsource:\n  title: \"My run\n"), "job.yaml:2:10");
  CHECK(titleInFile("\"My run,\n    part: 2\"") == "My run, part: 2");
  CHECK(titleInFile("6\" wafer") == "6\" wafer");
}

TEST_CASE("Text in a file is not dropped as a tag") {
  CHECK_FAILS(titleInFile("!f"), "job.yaml:2:10: not valid YAML: text that begins with ! needs quotation marks");
  CHECK_FAILS(titleInFile("! f"), "needs quotation marks");
  CHECK(titleInFile("'!f'") == "!f");
  CHECK(titleInFile("!!str 5") == "5");
}

TEST_CASE("Text that a comment cuts short is named in a warning") {
  const Folder folder;
  const auto warningsFor = [&](const std::string& label) {
    return command("graph " + folder.write("job.yaml", "source:\n  type: RawFile\n  file: " + label)).err;
  };
  CHECK_CONTAINS(warningsFor("run #5.bin"), "job.yaml:3:9: the text is only 'run', since #5.bin begins a comment");
  CHECK(warningsFor("run # the fifth") == "");
}

TEST_CASE("YAML's merge key adds the entries of other maps") {
  const pixreco::detail::Configuration configuration =
      configurationOf("modules:\n  a: &a {x: 1, y: 1}\n  b: &b {y: 2, z: 2}\n  c: {<<: [*a, *b], x: 3}\n  d: {<<: *b}");
  const pixreco::Setting& c = configuration.section("modules").at("c");
  CHECK(c.entries().size() == 3);
  CHECK(c.at("x").as<int>() == 3);
  CHECK(c.at("y").as<int>() == 1);
  CHECK_FAILS(c.at("z").as<bool>(), "modules.c.z: expected true or false, found '2'");
  CHECK(configuration.section("modules").at("d").at("y").as<int>() == 2);
  CHECK_FAILS(configurationOf("modules: {<<: text}"), "modules.<<: expected a map");
}

TEST_CASE("A flag does not take the next flag as its value") {
  for (const std::string flag : {"--output", "--report", "--set"}) {
    const CommandResult result = command("run demo " + flag + " --force");
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.err, flag + " needs a value, but the flag --force follows it");
  }
}
