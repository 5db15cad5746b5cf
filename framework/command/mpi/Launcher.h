// How this process was started, as far as its environment tells.
#pragma once

#include <memory>

#include "Ranks.h"

namespace pixreco::command {

/// Whether this is one of several processes of Open MPI's mpirun.
bool startedByMpirun();

/// Loads MPI, and joins the other processes of that mpirun.
std::unique_ptr<Ranks> joinRanks();

/// Whether this is one of several tasks of another launcher, such as srun or MPICH's mpiexec. They do not share a job.
bool startedByOtherLauncher();

}  // namespace pixreco::command
