// Real events and their known results, which are other people's and so not in the repository.
#include "support/ReferenceData.h"

#include <fmt/format.h>

#include "support/Catch.h"
#include "support/Reconstruct.h"

using namespace pixreco::test;

namespace {

void check(const std::string& backend, const std::string& configuration, const std::string& data,
           const std::string& expected, const std::string& change = "clusters.morphing=false") {
  const std::vector<std::string> changes = {"options.data=" + data, change};
  const JobResult job = runJob(configuration, backend, changes);
  CHECK(job.error == "");
  const Folder folder;
  for (const auto& [name, text] : job.files) folder.write(name + ".csv", text);
  const CommandResult comparison =
      referenceScript("check_output.py", fmt::format("'{}/expected/{}' '{}'", reference(), expected, folder.path()));
  INFO(comparison.out << comparison.err);
  CHECK(comparison.status == 0);
  forEachVectorTarget(backend, [&](const char* target) {
    INFO(target);
    CHECK((runJob(configuration, "cpu", changes).files == job.files));
  });
}

}  // namespace

BACKEND_TEST("CMS Open Data events give the expected tables") {
  SKIP_IF(whyNoReference());
  check(backend, "configs/validate.yaml", reference() + "/data/cms-opendata", "cms-opendata");
  check(backend, "configs/phase1.yaml", reference() + "/data/cms-opendata", "cms-opendata-morphing",
        "clusters.morphing=true");
}

BACKEND_TEST("Phase-2 endcap events give the expected tables") {
  SKIP_IF(whyNoReference());
  check(backend, "configs/phase2.yaml", reference() + "/data/phase2-endcap", "phase2-endcap");
}

BACKEND_TEST("The hard cases give the expected tables") {
  SKIP_IF(whyNoReference());
  const Folder data;
  const CommandResult made = referenceScript("make_hard_cases.py", data.path());
  REQUIRE(made.err == "");
  check(backend, "configs/phase1.yaml", data.path(), "hard-cases");
}
