#include <fmt/core.h>

#include <csignal>

#include <pixreco/framework/OutputFile.h>

#include "CommandLine.h"
#include "ProgressBar.h"
#include "Report.h"

namespace pixreco::command {
namespace {

std::atomic<bool> interrupted;

/// The first signal lets the batches in flight finish and the outputs close. A second one kills, as usual.
void stopGentlyOnSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

detail::Outcome runWithProgressBar(detail::Job& job) {
  ProgressBar bar;
  return job.run([&](const detail::Progress& progress) {
    bar.show(progress);
    return !interrupted;
  });
}

}  // namespace

int run(const Arguments& arguments) {
  CommandLine line(
      "run CONFIG [flags]\n\nProcesses events. Every flag but --set is also a key under `options`, and the flag wins.");
  line.addJobFlags();
  if (!line.parse(arguments)) return 0;

  detail::Job job(line.configuration());
  // Opened now, so that a wrong path does not show only after hours.
  const auto open = [&](const std::optional<std::string>& path) {
    return path ? std::make_optional<OutputFile>(*path, job.info(), OutputFile::Existing::Replace) : std::nullopt;
  };
  std::optional<OutputFile> report = open(*job.options().report), trace = open(*job.options().trace);
  fmt::print(stderr, "{}\n", describe(job.setup()));
  stopGentlyOnSignals();

  const detail::Outcome outcome = runWithProgressBar(job);
  if (outcome.events > 0 || !outcome.error) fmt::print("{}", summaryText(outcome));
  std::fflush(stdout);
  if (outcome.error) fmt::print(stderr, "error: {}\n", *outcome.error);
  if (report) {
    report->write(reportJson(outcome));
    report->commit();
  }
  if (trace) {
    trace->write(traceJson(outcome));
    trace->commit();
  }
  return outcome.error ? 1 : 0;
}

}  // namespace pixreco::command
