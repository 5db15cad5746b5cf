#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "CommandLine.h"
#include "base/Failure.h"
#include "base/Installation.h"
#include "base/Suggestion.h"
#include "display/Display.h"

namespace {

using namespace pixreco;

struct Subcommand {
  const char* name;
  const char* argument;
  const char* purpose;
  int (*execute)(const command::Arguments&);
};

constexpr Subcommand subcommands[] = {
    {"run", "CONFIG", "Process events", command::run},
    {"modules", "[TYPE]", "List what can be configured, with defaults and meanings", command::modules},
    {"graph", "CONFIG", "Print the data flow, copies included, as Graphviz", command::graph},
    {"scan", "CONFIG", "Measure throughput over threads, streams and batch sizes", command::scan},
    {"display", "FROM", "Draw events of a configuration or an output as an HTML page", command::display},
    {"compare", "A B", "Say how two outputs differ", command::compare},
    {"merge", "OUT IN...", "Join the outputs of shards, or the parts of one", command::merge},
    {"new", "NAME", "Write a plugin project to start from", command::newProject},
};

void printUsage(std::FILE* to) {
  fmt::print(
      to, "pixreco reconstructs clusters, hits, tracks and vertices from pixel data, on a CPU or a GPU.\n\nUsage:\n");
  for (const Subcommand& subcommand : subcommands) {
    fmt::print(to, "  pixreco {:<8}{:<11}{}\n", subcommand.name, subcommand.argument, subcommand.purpose);
  }
  fmt::print(to,
             "  pixreco --version\n\nEach takes --help. Exit status: 0 done, 1 failed or different, 2 wrong usage or "
             "configuration.\n");
}

int dispatch(const command::Arguments& arguments) {
  if (arguments.empty()) {
    printUsage(stderr);
    return command::wrongUsage;
  }
  const std::string& name = arguments.front();
  if (name == "--help" || name == "-h") {
    printUsage(stdout);
    return 0;
  }
  if (name == "--version") {
    fmt::print("pixreco {} ({} CUDA)\n", detail::version(), PIXRECO_WITH_CUDA ? "with" : "without");
    return 0;
  }
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) {
    if (name == subcommand.name) return subcommand.execute({arguments.begin() + 1, arguments.end()});
    names.emplace_back(subcommand.name);
  }
  throw ConfigurationError(detail::unknownName("command", name, names) + " (a job starts with: pixreco run CONFIG)");
}

/// A new file gets the lowest free descriptor. If a standard stream is closed, the first output would take its place,
/// and messages would end up among the data.
void occupyClosedStandardStreams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const bool isClosed = fcntl(descriptor, F_GETFD) == -1;
    if (isClosed) open("/dev/null", O_RDWR);
  }
}

}  // namespace

int main(int count, char** arguments) {
  occupyClosedStandardStreams();
  std::signal(SIGXFSZ, SIG_IGN);  // A file that reaches the size limit is then a write error like any other.
  try {
    const int status = dispatch({arguments + 1, arguments + count});
    if (status == 0 && std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return status;
  } catch (...) {
    std::cerr << "error: " << detail::currentError() << '\n';
    return command::statusOfCurrentError();
  }
}
