#include "Launcher.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include <pixreco/framework/Setting.h>
#include <pixreco/io/detail/Numbers.h>

#include "base/Installation.h"

namespace pixreco::command {
namespace {

/// It is 0 if the variable is not set.
std::uint64_t numberInEnvironment(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? detail::parseNumber<std::uint64_t>(text).value_or(0) : 0;
}

}  // namespace

bool startedByMpirun() { return numberInEnvironment("OMPI_COMM_WORLD_SIZE") > 1; }

bool startedByOtherLauncher() {
  // SLURM_NTASKS says nothing, since Slurm also sets it for a batch script, which runs only once.
  const bool knowsOfOthers = numberInEnvironment("PMI_SIZE") > 1 || numberInEnvironment("SLURM_STEP_NUM_TASKS") > 1;
  const bool isNotTheFirst = numberInEnvironment("SLURM_PROCID") > 0 || numberInEnvironment("PMIX_RANK") > 0;
  return knowsOfOthers || isNotTheFirst;
}

std::unique_ptr<Ranks> joinRanks() {
  const std::filesystem::path library = detail::pluginFolder() / "mpi/Ranks.so";
  if (!exists(library))
    throw ConfigurationError("this pixreco was built without MPI; install Open MPI's headers and build it again");
  // Open MPI's own plugins need its symbols, so they must be global.
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (handle == nullptr) throw std::runtime_error(fmt::format("cannot load MPI: {}", dlerror()));
  const auto join = reinterpret_cast<decltype(&pixrecoJoinRanks)>(dlsym(handle, "pixrecoJoinRanks"));
  return std::unique_ptr<Ranks>(join());
}

}  // namespace pixreco::command
