#include "CommandLine.h"
#include "Console.h"
#include "mpi/RankedRun.h"

namespace pixreco::command {

int run(const Arguments& arguments) {
  CommandLine line(
      "run CONFIG [flags]\n\nProcesses events. CONFIG is a file, or the name of one that comes with pixreco, such as "
      "demo.\n"
      "Every flag but --set is also a key under `options`, and the flag wins.");
  line.addJobFlags();
  if (!line.parse(arguments)) return 0;
  stopGentlyOnSignals();
  if (startedByMpirun()) return runOnRanks(line);

  detail::Job job(line.configuration());
  Console console(job);
  detail::Outcome outcome = console.process([] { return !interrupted(); });
  job.finish(outcome);
  return console.conclude(outcome);
}

}  // namespace pixreco::command
