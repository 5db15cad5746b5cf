// Event n of the toy source has n % 7 rows, whose `small` counts from 0.
#include "job/Job.h"
#include "support/Catch.h"

using namespace pixreco::test;

namespace {

/// In a GPU job, `two` and `five` decide on the GPU, and `third` on the host.
constexpr const char* withFilters = R"(
source: {type: Counter, events: 84}
modules:
  two: {type: AtLeast, in: source, rows: 2}
  five: {type: AtLeast, in: source, rows: 5, when: third}
  third: {type: Prescale, every: 3}
  copy: {type: Repeat, in: source}
outputs:
  tables: {rows: copy.rows}
options: {batch: 5, streams: 3}
)";

bool two(int event) { return event % 7 >= 2; }
bool third(int event) { return event % 3 == 0; }
bool five(int event) { return third(event) && event % 7 >= 5; }

std::vector<double> eventsWith(const std::function<bool(int)>& passes) {
  std::vector<double> events;
  for (int event = 1; event <= 84; ++event) {
    if (passes(event)) events.push_back(event);
  }
  return events;
}

pixreco::detail::Configuration filterJob(const std::vector<std::string>& changes) {
  pixreco::detail::Configuration configuration(withFilters, "job.yaml");
  for (const std::string& change : changes) configuration.set(change);
  return configuration;
}

std::vector<std::string> stepsWithGpu(const std::vector<std::string>& changes) {
  const pixreco::detail::Configuration configuration = filterJob(changes);
  const pixreco::detail::Graph graph(configuration, {}, {}, {.preferGpu = true});
  std::vector<std::string> names;
  for (const pixreco::detail::Step& step : makePlan(graph)) names.push_back(step.name);
  return names;
}

}  // namespace

BACKEND_TEST("An expression of filters selects the events of a module and of an output") {
  const std::map<std::string, std::function<bool(int)>> expressions = {
      {"(third)", third},
      {"not two", [](int n) { return !two(n); }},
      {"not five", [](int n) { return !five(n); }},
      {"two.accept and not not third", [](int n) { return two(n) && third(n); }},
      {"not two or two and third", [](int n) { return !two(n) || third(n); }},
      {"not(two or third)or five", [](int n) { return !(two(n) || third(n)) || five(n); }},
      {"(five or not third) and two", [](int n) { return (five(n) || !third(n)) && two(n); }}};
  for (const auto& [expression, passes] : expressions) {
    INFO(expression);
    CHECK(runJob(withFilters, backend, {"outputs.when=" + expression}).eventIds["event"] == eventsWith(passes));
    CHECK(runJob(withFilters, backend, {"copy.when=" + expression}).table("rows")["event"] == eventsWith(passes));
  }
}

BACKEND_TEST("Every filter and output has its counts of events") {
  const Folder folder;
  const pixreco::detail::Outcome outcome =
      pixreco::detail::Job(filterJob({"options.backend=" + backend, "options.output=" + folder / "out/",
                                      "outputs.when=two.accept  and not five", "copy.when=(two) and (not five)"}))
          .run();
  std::map<std::string, std::vector<std::uint64_t>> counts;
  for (const pixreco::detail::PassCount& count : outcome.passCounts) counts[count.name] = {count.seen, count.passed};
  CHECK(outcome.passCounts.size() == 5);
  CHECK(counts["two"] == std::vector<std::uint64_t>{84, 60});
  CHECK(counts["third"] == std::vector<std::uint64_t>{84, 28});
  CHECK(counts["five"] == std::vector<std::uint64_t>{28, 8});
  CHECK(counts["two and not five"] == std::vector<std::uint64_t>{84, 52});
  CHECK(counts["outputs"] == std::vector<std::uint64_t>{84, 52});
}

GPU_TEST("A plain label adds no step to the plan", "") {
  const std::vector<std::string> steps = {"source",      "copy to GPU", "two",  "third",
                                          "copy to GPU", "five",        "copy", "copy to host"};
  CHECK(stepsWithGpu({}) == steps);
  CHECK(stepsWithGpu({"copy.when=two"}) == steps);
  CHECK(stepsWithGpu({"copy.when=five.accept", "outputs.when=third"}) == steps);
}

GPU_TEST("An expression adds no wait for the GPU", "") {
  const auto waits = [](const std::string& change) {
    return std::ranges::count(stepsWithGpu({change}), "copy to host");
  };
  CHECK(waits("copy.when=two") == 1);
  CHECK(waits("copy.when=not third") == 1);
  CHECK(waits("outputs.when=two and not five") == 1);
  CHECK(waits("copy.when=two and not five") == 1);
  CHECK(waits("copy.when=third or not (two or five)") == 1);
}

TEST_CASE("A label may be one of the words of an expression") {
  for (const std::string word : {"and", "or", "not"}) {
    const auto passing = [&](const std::string& when) {
      return runJob(withFilters, "cpu", {word + ".type=Prescale", word + ".every=4", "outputs.when=" + when})
          .eventIds["event"];
    };
    CHECK(passing(word) == eventsWith([](int n) { return n % 4 == 0; }));
    CHECK(passing("not " + word) == eventsWith([](int n) { return n % 4 != 0; }));
    CHECK(passing(word + " and third") == eventsWith([](int n) { return n % 12 == 0; }));
  }
}

TEST_CASE("A wrong expression is refused with its place") {
  const std::map<std::string, std::string> messages = {
      {"two and", "at character 8 of 'two and': expected a filter's label, found the end"},
      {"or two", "at character 1 of 'or two': expected a filter's label, found 'or'"},
      {"not", "at character 4 of 'not': expected a filter's label, found the end"},
      {"two AND third", "at character 5 of 'two AND third': expected 'and' or 'or', found 'AND'"},
      {"(two or third", "at character 14 of '(two or third': expected 'and', 'or' or ')', found the end"},
      {"two)", "at character 4 of 'two)': expected 'and' or 'or', found ')'"},
      {"two && third", "at character 5 of 'two && third': write only filters' labels, 'and', 'or', 'not'"},
      {"two or thirt", "unknown label 'thirt'; did you mean 'third'?"},
      {"two or copy", "'copy' is no filter"},
      {"copy", "'copy' is no filter"}};
  for (const auto& [when, message] : messages) {
    const pixreco::detail::Configuration job(
        "source: {type: Counter}\noutputs:\n  when: " + when +
            "\nmodules: {two: {type: Prescale, every: 2}, third: {type: Prescale, every: 3}, "
            "copy: {type: Repeat, in: source}}",
        "job.yaml");
    CHECK_FAILS(pixreco::detail::Job{job}, "job.yaml:3:3: outputs.when: " + message);
  }
  CHECK_FAILS(runJob(withFilters, "cpu", {"third.when=not five"}), "cycle: five needs third needs not five needs five");
  CHECK_FAILS(runJob(withFilters, "cpu", {"copy.when=" + std::string(5000, '(')}), "nested more than 32 deep");
  CHECK_FAILS(runJob(withFilters, "cpu", {"copy.when=" + std::string(50'000, '(')}), "at most 10000 characters");
}
