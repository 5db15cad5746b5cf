// What scripts/fuzz feeds to libFuzzer. A parser may refuse its input, by an exception with a message; a crash, a
// sanitizer's report, a hang or a wrong result is a finding.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace pixreco::test {

struct FuzzTarget {
  /// Inputs that the parser accepts.
  std::function<std::vector<std::string>()> seeds;
  /// Returns whether the input was accepted, and throws if the result is wrong.
  std::function<bool(const std::string& input)> run;
};

using FuzzTargets = std::map<std::string, FuzzTarget>;

/// The parsers that work without the framework.
FuzzTargets libraryTargets();
/// Those that need a job.
FuzzTargets jobTargets();

}  // namespace pixreco::test
