#include "Signals.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace pixreco::command {
namespace {

using SignalClock = std::chrono::steady_clock;

/// `timeout` signals a job and then its process group, so signals that come this close together count as one.
constexpr std::chrono::seconds sameRequest(1);

constexpr SignalClock::time_point never = SignalClock::time_point::max();
std::atomic<SignalClock::time_point> firstSignal = never;
static_assert(decltype(firstSignal)::is_always_lock_free, "a signal handler must not take a lock");

void onSignal(int number) {
  const SignalClock::time_point now = SignalClock::now();
  SignalClock::time_point first = never;
  const bool isFirst = firstSignal.compare_exchange_strong(first, now);
  if (isFirst || now - first < sameRequest) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

bool isIgnored(int number) {
  struct sigaction current{};
  sigaction(number, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

}  // namespace

void stopGentlyOnSignals() {
  struct sigaction action{};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (!isIgnored(SIGHUP)) sigaction(SIGHUP, &action, nullptr);  // Under nohup the job must go on.
  // Ctrl-C also ends a `tee` that takes the job's messages, and that must not kill the job before its files are closed.
  std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() { return firstSignal.load() != never; }

}  // namespace pixreco::command
