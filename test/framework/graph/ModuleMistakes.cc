// Mistakes that the author of a module can make, and what the framework says about them.
#include <fmt/format.h>

#include <cmath>
#include <csignal>

#include <pixreco/framework/Module.h>
#include <pixreco/framework/detail/Warning.h>

#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

std::size_t countWarningsWith(const std::string& part) {
  return std::ranges::count_if(detail::warningsSoFar(),
                               [&](const std::string& warning) { return warning.find(part) != std::string::npos; });
}

struct PutsNothing : Filter {
  Output<int> forgotten{this, "forgotten", ""};
  Output<int> rare{this, "rare", "", optional};
  Output<int> unused{this, "unused", ""};

  void produce(Event& /*event*/) const {}
};
PIXRECO_MODULE(PutsNothing, "");

struct SumsSines : Analyzer {
  State<double> rounded{this};
  State<ExactSum> exact{this};

  void analyze(const Event& event) const override {
    const double term = std::sin(static_cast<double>(event.id().event));
    event[rounded] += term;
    event[exact] += term;
  }
  void endJob(Summary& summary) override {
    summary.add("rounded", rounded.merged());
    summary.add("exact", exact.merged().value());
  }
};
PIXRECO_MODULE(SumsSines, "");

namespace here {
PIXRECO_TABLE(Doublets, (std::uint32_t, inner, "", ""), (float, z0, "", ""));
}
namespace elsewhere {
PIXRECO_TABLE(Doublets, (float, z0, "", ""), (std::uint32_t, inner, "", ""));
}

/// Stands for a module of another plugin, whose type of the same name has other columns.
struct MakesOtherDoublets : Module {
  Output<here::Doublets> doublets{this, "doublets", ""};

  MakesOtherDoublets() { declarationsOf(*this).outputs.front()->table = &elsewhere::Doublets::info; }
  void produce(Event& /*event*/) const {}
};
PIXRECO_MODULE(MakesOtherDoublets, "");

struct ReadsDoublets : Analyzer {
  Input<here::Doublets> doublets{this, "doublets", ""};

  void analyze(const Event& /*event*/) const override {}
};
PIXRECO_MODULE(ReadsDoublets, "");

struct Crashes : Module {
  void produce(Event& event) const {
    if (event.id().event == 42) std::raise(SIGSEGV);
  }
};
PIXRECO_MODULE(Crashes, "");

}  // namespace

TEST_CASE("A number that the job uses and that was not put gives one warning") {
  const std::string job = R"(
source: {type: Counter}
modules: {lazy: {type: PutsNothing}}
outputs: {tables: {forgotten: lazy.forgotten, rare: lazy.rare}, when: lazy}
)";
  CHECK(runJob(job, "cpu").error == "");
  CHECK(countWarningsWith("module 'lazy' (PutsNothing) did not put 'accept'") == 1);
  CHECK(countWarningsWith("module 'lazy' (PutsNothing) did not put 'forgotten'") == 1);
  CHECK(countWarningsWith("module 'lazy'") == 2);
}

TEST_CASE("A floating-point State gives a warning and an ExactSum the same bits in any order") {
  const std::string job = "source: {type: Counter, events: 1000}\nmodules: {sines: {type: SumsSines}}\n";
  JobResult inOrder = runJob(job, "cpu", {"options.streams=1"});
  CHECK(countWarningsWith("module 'sines' (SumsSines) has a State of floating-point numbers") == 1);
  const double closedForm = std::sin(500.0) * std::sin(500.5) / std::sin(0.5);
  CHECK(std::abs(inOrder.results["sines"]["rounded"] - closedForm) < 1e-10);
  CHECK(std::abs(inOrder.results["sines"]["exact"] - closedForm) < 1e-13);
  for (const char* streams : {"options.streams=3", "options.streams=7"}) {
    JobResult mixed = runJob(job, "cpu", {streams, "options.threads=2"});
    CHECK(mixed.results["sines"]["exact"] == inOrder.results["sines"]["exact"]);
  }
}

TEST_CASE("An ExactSum loses no small term and refuses what it cannot hold") {
  ExactSum sum;
  for (const double term : {1e18, 0.25, -1e18}) sum += term;
  CHECK(sum.value() == 0.25);
  CHECK_FAILS(sum += std::nan(""), "only finite numbers");
  CHECK_FAILS(sum += 1e19, "only finite numbers");
  sum += 9e18;
  CHECK_FAILS(sum += 9e18, "has grown past");
}

TEST_CASE("An Archive warns of a type that may hold a pointer") {
  struct Labelled {
    int count;
    const char* label;
  };
  struct OnlyNumbers {
    int count;
    double sums[2];
  };
  Archive::save(std::vector<Labelled>(1));
  Archive::save(std::string_view());
  Archive::save(OnlyNumbers{});
  CHECK(countWarningsWith("Labelled is saved as its bytes") == 1);
  CHECK(countWarningsWith("basic_string_view") == 1);
  CHECK(countWarningsWith("OnlyNumbers") == 0);
}

TEST_CASE("Tables of one name with other columns do not connect") {
  const std::string job = R"(
source: {type: Counter}
modules:
  maker: {type: MakesOtherDoublets}
  reader: {type: ReadsDoublets, doublets: maker}
)";
  CHECK_FAILS(runJob(job, "cpu"), "with other columns: column 1 is 'z0' (f32) and not 'inner' (u32)");
}

// The next test runs this in a process of its own.
TEST_CASE("Provoke a crash", "[.]") {
  FAIL(runJob("source: {type: Counter}\nmodules: {mine: {type: Crashes}}\n", "cpu").error);
}

TEST_CASE("A crash names the module and the event and goes on to the earlier handler") {
  const CommandResult child =
      shell(fmt::format("ulimit -c 0; '{}/bin/pixreco-tests' 'Provoke a crash'", buildFolder().string()));
  CHECK_CONTAINS(child.err, "module 'mine' (Crashes) crashed with a segmentation fault on event 42 of run 1");
  CHECK_CONTAINS(child.err, "libpixrecoFramework.so(");
  CHECK_CONTAINS(child.out, "SIGSEGV");  // Catch's own handler says so.
  CHECK(child.status != 0);
}
