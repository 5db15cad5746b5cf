#include <pixreco/framework/Setting.h>

#include "support/Catch.h"

using namespace pixreco::test;

namespace {

const std::string source = "source: {type: Counter, events: 3}\n";

std::string problemWith(const std::string& text, const std::vector<std::string>& changes = {}) {
  try {
    runJob(text, "cpu", changes);
  } catch (const pixreco::ConfigurationError& error) {
    return error.what();
  }
  return "(accepted)";
}

std::string problemWithModules(const std::string& modules) {
  return problemWith(source + "modules:\n" + modules + "\n");
}

}  // namespace

TEST_CASE("Unknown names get their line and the nearest valid name") {
  CHECK_CONTAINS(problemWith(source + "moduls: {}\n"),
                 "job.yaml:2:1: moduls: unknown key 'moduls'; did you mean 'modules'?");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repaet}"),
                 "job.yaml:3:7: modules.a.type: unknown type 'Repaet'; did you mean 'Repeat'?");
  CHECK_CONTAINS(problemWithModules("  a:\n    type: Repeat\n    tims: 2"),
                 "job.yaml:5:5: modules.a.tims: unknown key 'tims'; did you mean 'times'?");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: sorce}"),
                 "job.yaml:3:21: modules.a.in: unknown label 'sorce'; did you mean 'source'?");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: source.number}"), "did you mean 'source.numbers'?");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: source, backend: gpu}"),
                 "unknown back end 'gpu'; did you mean 'cuda'?");
  CHECK_CONTAINS(problemWith(source + "options: {thread: 2}\n"), "did you mean 'threads'?");
  CHECK_CONTAINS(problemWith(source + "outputs: {tables: {a: nowhere}}\n"),
                 "outputs.tables.a: unknown label 'nowhere'");
  CHECK_CONTAINS(problemWith(source, {"sourc.events=1"}),
                 "--set sourc.events=1: unknown label 'sourc'; did you mean 'source'?");
  CHECK_CONTAINS(problemWith(source, {"source.event=1"}),
                 "--set source.event=1: source.event: unknown key 'event'; did you mean 'events'?");
  CHECK_CONTAINS(problemWith(source, {"source.event="}), "unknown key 'event'");
}

TEST_CASE("Values of the wrong type or out of range are refused") {
  const auto times = [](const std::string& value) {
    return problemWithModules("  a: {type: Repeat, in: source, times: " + value + "}");
  };
  CHECK_CONTAINS(times("many"), "job.yaml:3:33: modules.a.times: expected a whole number, found 'many'");
  CHECK_CONTAINS(times("1.5"), "expected a whole number, found '1.5'");
  CHECK_CONTAINS(times("[1]"), "expected a whole number, found a list");
  CHECK_CONTAINS(times(""), "expected a whole number, found no value");
  CHECK_CONTAINS(times("-1"), "from 0 to 65535, found '-1'");
  CHECK_CONTAINS(times("65536"), "from 0 to 65535");
  CHECK_CONTAINS(times("4.000"), "thousands or decimals");
  CHECK_CONTAINS(times("nan"), "expected a whole number");
  for (const char* fine : {"+2", "1e3", "0x10", "'7'", "2.0"}) CHECK(times(fine) == "(accepted)");
  CHECK_CONTAINS(problemWith(source, {"options.batch=0"}), "0 is out of range: it must be from 1 to 4096");
  CHECK_CONTAINS(problemWith(source, {"options.duration=inf"}), "expected a finite number");
  CHECK_CONTAINS(problemWith(source, {"options.force=maybe"}), "expected true or false");
  CHECK_CONTAINS(problemWith(source + "modules: [a]\n"), "modules: expected a map");
  CHECK_CONTAINS(problemWith(source, {"source"}), "expected LABEL.KEY=VALUE");
}

TEST_CASE("The graph is checked before the first event") {
  CHECK_CONTAINS(problemWith("modules: {}\n"), "the key 'source' is missing");
  CHECK_CONTAINS(problemWithModules("  a: {in: source}"), "modules.a: the key 'type' is missing");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat}"), "job.yaml:3:3: modules.a: the input 'in' is missing");
  CHECK_CONTAINS(problemWithModules("  a: {type: Add, in: source}"), "the parameter 'amount' is missing (What to add)");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: b}\n  b: {type: Repeat, in: a}"),
                 "cycle: a needs b needs a");
  CHECK_CONTAINS(problemWithModules("  a: {type: AtLeast, in: source, when: a}"), "cycle: a needs a");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: source.name}"), "this needs Numbers, but source.name is");
  CHECK_CONTAINS(problemWithModules("  a: {type: Repeat, in: source, when: source}"), "this needs bool");
  CHECK_CONTAINS(problemWithModules("  a: {type: Counter}"), "of the kind 'source'");
  CHECK_CONTAINS(problemWithModules("  source: {type: Trouble}"), "this label is reserved");
  CHECK_CONTAINS(problemWithModules("  a: {type: NameLength, name: source, backend: cuda}"),
                 "NameLength has no code for the GPU");
  CHECK_CONTAINS(problemWithModules("  a: {type: TwiceTheLevel}"),
                 "needs Level, which nothing under 'conditions' provides");
  CHECK_CONTAINS(problemWith(source + "outputs: {tables: {../up: source}}\n"), "a name may have only letters");
  CHECK_CONTAINS(problemWith(source + "outputs: {tables: {name: source.name}}\n"), "this needs a table or a number");
  CHECK_CONTAINS(
      problemWith(source + "conditions:\n- {type: LevelSource, runs: [1, 5]}\n- {type: LevelSource, runs: [5, 9]}\n"),
      "job.yaml:4:3: conditions: an earlier entry also provides Level for run 5");
  CHECK_CONTAINS(problemWith(source + "conditions: {type: LevelSource, runs: [5, 1]}\n"),
                 "expected one run, or [first, last]");
}

TEST_CASE("Broken YAML is refused with its place") {
  CHECK_CONTAINS(problemWith(source + source), "job.yaml:2:1: source: duplicate key; it is also at ");
  CHECK_CONTAINS(problemWith(source + "modules: {a: [}\n"), "job.yaml:2:");
  CHECK_CONTAINS(problemWith("# nothing\n"), "the configuration is empty");
  CHECK_CONTAINS(problemWith(source + "---\n" + source), "a second YAML document");
  CHECK_CONTAINS(problemWith(source + "modules: &loop {a: *loop}\n"), "nested more than 32 deep");
  CHECK_CONTAINS(problemWith(source + "modules: " + std::string(100'000, '[')), "not valid YAML");
  CHECK_CONTAINS(problemWith(source + std::string(5 << 20, '#')), "a configuration cannot exceed");
  CHECK_CONTAINS(problemWith("source:\n  file: *.raw\n"), "a pattern that begins with * needs quotation marks");
  for (const char* stray : {",\n", "{source: {type: Counter}},\n", "- a\n, b"})
    CHECK_CONTAINS(problemWith(stray), "not valid YAML: a stray character");
  CHECK_CONTAINS(problemWith(source, {"source.events=[1],"}), "a stray character");
  std::string many = source + "modules: [";
  for (int i = 0; i < 200'000; ++i) many += "1,";
  CHECK_CONTAINS(problemWith(many + "]"), "more than 200000 values");
  CHECK_CONTAINS(problemWith("no/such.yaml"), "no/such.yaml: cannot read: No such file");
  CHECK_CONTAINS(problemWith("source:\n\ttype: Counter\n"), "this file has tabs");
}

TEST_CASE("YAML as Windows saves it means the same") {
  CHECK(runJob("\xEF\xBB\xBF---\r\n# a title\r\nsource:\r\n  type: Counter  \r\n\r\n  events: 4\r\n...\r\n", "cpu")
            .events == 4);
  const Folder folder;
  CHECK(runJob(folder.write("mac.yaml", "# a title\rsource:\r  type: Counter\r  events: 4\r"), "cpu").events == 4);
}

TEST_CASE("A configuration overrides parts of those that it includes") {
  const Folder folder;
  folder.write("eras/base.yaml", source +
                                     "modules:\n  a: {type: Repeat, in: source, times: 2}\n  b: {type: Total, in: "
                                     "a}\noutputs: {tables: {a: a}}\n");
  const auto run = [&](const std::string& text) {
    return runJob(folder.write("job.yaml", "include: eras/base.yaml\n" + text), "cpu");
  };
  CHECK(run("").table("a")["value"].size() == 12);
  CHECK(run("modules: {a: {times: 3}}").table("a")["value"].size() == 18);
  CHECK(run("remove: modules.a.times").table("a")["value"].size() == 6);
  CHECK(run("modules:\n").results.size() == 1);
  CHECK(run("modules:\n  b:\n    # failAt: 1").results.size() == 1);
  CHECK(run("remove: [modules.b]").results.empty());
  CHECK_FAILS(run("modules: {a: {times: }}"), "found no value");
  CHECK_FAILS(run("remove: module.b"), "job.yaml:2:1: remove: unknown key 'module'; did you mean 'modules'?");
  CHECK(run("modules: {a: {type: Add, in: source, amount: 1}}").table("a")["value"].front() == 11);
  CHECK_FAILS(run("modules: {a: {type: Add, amount: 1}}"), "the input 'in' is missing");

  folder.write("mine.yaml", "include: eras/base.yaml\nmodules: {a: {times: 5}}");
  folder.write("era.yaml", "include: eras/base.yaml\nsource: {events: 2}");
  CHECK(runJob(folder.write("both.yaml", "include: [mine.yaml, era.yaml]"), "cpu").table("a")["value"].size() == 15);

  for (int depth = 0; depth < 40; ++depth)
    folder.write(std::to_string(depth) + ".yaml", "include: " + std::to_string(depth + 1) + ".yaml");
  CHECK_FAILS(runJob(folder / "0.yaml", "cpu"), "includes are nested more than 32 deep");

  folder.write("eras/base.yaml", "include: ../job.yaml\n");
  CHECK_FAILS(run(""), "the includes form a cycle");
  folder.write("eras/base.yaml", "\ninclude: gone.yaml\n");
  CHECK_FAILS(run(""), "base.yaml:2:1: include: there is no file");
}
