#include "Console.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

#include "CommandLine.h"
#include "ProgressBar.h"

namespace pixreco::command {

void tellUser(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

detail::Outcome Console::process(const std::function<bool()>& goOn) {
  tellUser(describe(job_.setup()));
  ProgressBar bar;
  return job_.process([&](const detail::Progress& progress) {
    bar.show(progress);
    return goOn();
  });
}

int Console::conclude(const detail::Outcome& outcome) {
  // No error here keeps the rest from being tried.
  std::vector<std::string> errors;
  if (outcome.error) errors.push_back(*outcome.error);
  try {
    reports_.write(outcome);
  } catch (...) {
    errors.push_back(detail::currentError());
  }

  const bool hasResults = outcome.events > 0 || !outcome.outputs.empty() || !outcome.error;
  if (hasResults) {
    std::FILE* stream = reports_.useStandardOutput() ? stderr : stdout;
    const std::string summary = summaryText(outcome);
    const bool written = std::fwrite(summary.data(), 1, summary.size(), stream) == summary.size();
    if (!written || std::fflush(stream) != 0)
      errors.push_back(fmt::format("cannot write the summary: {}", std::strerror(errno)));
  }
  for (const std::string& error : errors) tellUser("error: " + error);
  return errors.empty() ? 0 : failed;
}

}  // namespace pixreco::command
