#include "RunningModule.h"

#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

namespace pixreco::detail {
namespace {

// This kind of thread-local storage is read without allocating, as a signal handler needs.
[[gnu::tls_model("initial-exec")]] thread_local const RunningModule* runningModule = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local bool isThreadPrepared = false;

struct FatalSignal {
  int number;
  const char* cause;
  struct sigaction earlier = {};
};

std::array<FatalSignal, 5> fatalSignals = {{{SIGSEGV, "a segmentation fault"},
                                            {SIGBUS, "a bus error"},
                                            {SIGFPE, "an arithmetic error"},
                                            {SIGILL, "an illegal instruction"},
                                            {SIGABRT, "an abort"}}};

template <class... Arguments>
void printWithoutAllocating(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  std::array<char, 512> text{};
  const char* end = fmt::format_to_n(text.data(), text.size(), format, std::forward<Arguments>(arguments)...).out;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), end - text.data());
}

void passOn(const FatalSignal& signal, siginfo_t* details, void* context) {
  const struct sigaction& earlier = signal.earlier;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    sigaction(signal.number, &earlier, nullptr);
    raise(signal.number);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal.number, details, context);
  } else {
    earlier.sa_handler(signal.number);
  }
}

void onFatalSignal(int number, siginfo_t* details, void* context) {
  const FatalSignal& signal = *std::ranges::find(fatalSignals, number, &FatalSignal::number);
  // The earlier handler may abort in its turn, and that should not be reported as a second crash.
  const RunningModule* crashed = std::exchange(runningModule, nullptr);
  if (crashed != nullptr) crashed->printCrash(signal.cause);
  passOn(signal, details, context);
}

void installCrashHandlers() {
  // The first call of backtrace loads a library, which must not happen in the handler.
  void* frame = nullptr;
  backtrace(&frame, 1);

  struct sigaction action = {};
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (FatalSignal& signal : fatalSignals) sigaction(signal.number, &action, &signal.earlier);
}

/// Gives the calling thread a second stack for signal handlers, unless it has one. Without it, no handler can run
/// after an endless recursion has filled the thread's own stack.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack = {};
    sigaltstack(nullptr, &stack);
    if ((stack.ss_flags & SS_DISABLE) == 0) return;
    constexpr std::size_t bytes = 128 << 10;
    memory_.resize(bytes);
    stack = {.ss_sp = memory_.data(), .ss_flags = 0, .ss_size = bytes};
    sigaltstack(&stack, nullptr);
  }

  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

  ~SignalStack() {
    if (memory_.empty()) return;
    const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    sigaltstack(&none, nullptr);
  }

 private:
  std::vector<std::byte> memory_;
};

void prepareThreadForCrashes() {
  static std::once_flag installed;
  std::call_once(installed, installCrashHandlers);
  thread_local const SignalStack signalStack;
  isThreadPrepared = true;
}

}  // namespace

RunningModule::RunningModule(const char* label, const char* type, std::span<const SourceEvent> events)
    : label_(label), type_(type), events_(events), outer_(runningModule) {
  if (!isThreadPrepared) prepareThreadForCrashes();
  runningModule = this;
}

RunningModule::~RunningModule() { runningModule = outer_; }

void RunningModule::printCrash(const char* cause) const {
  printWithoutAllocating("\nerror: module '{}'", label_);
  if (type_ != nullptr) printWithoutAllocating(" ({})", type_);
  printWithoutAllocating(" crashed with {}", cause);
  if (events_.size() == 1) printWithoutAllocating(" on");
  if (events_.size() > 1) printWithoutAllocating(" on the batch of {} events from", events_.size());
  if (!events_.empty()) printWithoutAllocating(" event {} of run {}", events_[0].id.event, events_[0].id.run);

  printWithoutAllocating(". The stack, innermost call first:\n");
  std::array<void*, 48> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  backtrace_symbols_fd(frames.data(), depth, STDERR_FILENO);
  printWithoutAllocating(
      "For a line LIBRARY(+OFFSET), `addr2line -Cfie LIBRARY OFFSET` names the place. Build the module with "
      "-DCMAKE_BUILD_TYPE=Debug to get line numbers, and a check of every access to a table.\n");
}

}  // namespace pixreco::detail
