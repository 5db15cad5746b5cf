// libFuzzer's entry points. PIXRECO_FUZZ_TARGET names the target, and PIXRECO_FUZZ_CORPUS the folder for its seeds.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "Targets.h"

namespace {

pixreco::test::FuzzTarget target;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  std::filesystem::current_path(PIXRECO_SOURCE_DIR);
  pixreco::test::FuzzTargets targets = pixreco::test::libraryTargets();
  targets.merge(pixreco::test::jobTargets());
  const char* name = std::getenv("PIXRECO_FUZZ_TARGET");
  const char* corpus = std::getenv("PIXRECO_FUZZ_CORPUS");
  if (name == nullptr) {
    for (const auto& [known, unused] : targets) fmt::print("{}\n", known);
    std::exit(0);
  }
  target = targets.at(name);
  int number = 0;
  for (const std::string& seed : target.seeds()) {
    target.run(seed);  // This loads the plugins, whose coverage libFuzzer must know of before it starts.
    ++number;
    if (corpus != nullptr)
      std::ofstream(std::filesystem::path(corpus) / fmt::format("seed-{}", number), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
