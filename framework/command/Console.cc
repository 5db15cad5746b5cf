#include "Console.h"

#include <fmt/format.h>

#include <csignal>

#include "CommandLine.h"
#include "ProgressBar.h"

namespace pixreco::command {
namespace {

std::atomic<bool> signalled;

}  // namespace

void stopGentlyOnSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupted() { return signalled; }

detail::Outcome Console::process(const std::function<bool()>& goOn) {
  fmt::print(stderr, "{}\n", describe(job_.setup()));
  ProgressBar bar;
  return job_.process([&](const detail::Progress& progress) {
    bar.show(progress);
    return goOn();
  });
}

int Console::conclude(const detail::Outcome& outcome) {
  if (outcome.events > 0 || !outcome.error) fmt::print("{}", summaryText(outcome));
  std::fflush(stdout);
  if (outcome.error) fmt::print(stderr, "error: {}\n", *outcome.error);
  reports_.write(outcome);
  return outcome.error ? failed : 0;
}

}  // namespace pixreco::command
