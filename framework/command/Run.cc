#include "CommandLine.h"
#include "Console.h"
#include "Signals.h"
#include "mpi/Launcher.h"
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
  if (startedByOtherLauncher() && job.options().shard->count == 1) {
    tellUser(
        "warning: this is one of several tasks, and each will do the whole job. Give each its own --shard I/N, or "
        "start them with Open MPI's mpirun");
  }
  Console console(job);
  detail::Outcome outcome = console.process([] { return !interrupted(); });
  job.finish(outcome);
  return console.conclude(outcome);
}

}  // namespace pixreco::command
