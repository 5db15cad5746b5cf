#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>
#include <string_view>

#include <pixreco/framework/OutputFile.h>

#include "CommandLine.h"
#include "base/Installation.h"
#include "graph/Registry.h"

namespace pixreco::command {
namespace {

namespace fs = std::filesystem;

/// The template's code uses these, so a class of the same name would hide them. It is in a namespace of its own, and
/// may thus have any other name that pixreco has.
constexpr std::string_view namesInTemplate[] = {"Batch",  "BatchView", "Event",     "Hits", "Input",
                                                "Module", "Output",    "Parameter", "View"};

constexpr const char* nextSteps = R"(Made {}. In that folder:

  cmake -B build && cmake --build build
  ctest --test-dir build --output-on-failure
  pixreco run job.yaml --output out/
)";

bool isClassName(const std::string& name) {
  const auto isAllowed = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const bool beginsWithCapital = !name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0;
  return beginsWithCapital && std::ranges::all_of(name, isAllowed);
}

void checkModuleName(const std::string& name) {
  if (!isClassName(name)) {
    throw ConfigurationError(fmt::format(
        "'{}' cannot name a module's class: begin with a capital, and use only letters, digits and '_'", name));
  }
  if (std::ranges::count(namesInTemplate, name) > 0) {
    throw ConfigurationError(fmt::format(
        "'{0}' cannot name a module's class, since the module uses pixreco's {0}; take another, such as My{0}", name));
  }
  detail::loadPlugins();
  if (detail::findModuleType(name) != nullptr)
    throw ConfigurationError(fmt::format("there is a module {} already", name));
}

void checkFolderIsFree(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  if (fs::is_directory(folder) && fs::is_empty(folder)) return;
  throw ConfigurationError(fmt::format("{} exists already", folder.string()));
}

/// Copies a file of the template into the folder, and fills in its placeholders.
void copyTemplateFile(const fs::path& file, const fs::path& folder, const std::string& name,
                      const std::string& extension) {
  std::ostringstream contents;
  contents << std::ifstream(file).rdbuf();
  std::string text = contents.str();
  boost::replace_all(text, "MODULE_SOURCE", "MODULE_NAME" + extension);
  boost::replace_all(text, "MODULE_NAME", name);
  boost::replace_all(text, "INSTALLATION_PREFIX", detail::installationPrefix().string());

  const std::string fileName = boost::replace_all_copy(file.filename().string(), "MODULE_NAME", name);
  OutputFile copy(folder / fileName, JobInfo());
  copy.write(text);
  copy.commit();
}

}  // namespace

int newProject(const Arguments& arguments) {
  CommandLine line(
      "new NAME [--cuda]\n\nMakes the folder NAME, with a module of that name, its table, a configuration and a test.");
  line.addSwitch("cuda", "Give the module code for the GPU too");
  if (!line.parse(arguments)) return 0;
  if (!line.argument()) throw ConfigurationError("name the module, as in: pixreco new MyHits");

  fs::path folder = fs::path(*line.argument()).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();  // It was given with a slash at the end.
  const std::string name = folder.filename();
  checkModuleName(name);
  checkFolderIsFree(folder);

  // The template has the module's source twice, with and without code for the GPU. For the GPU, a file in its folder
  // cuda/ takes the place of the one with that name.
  const bool forGpu = line.value("cuda").has_value();
  const std::string extension = forGpu ? ".cu" : ".cc";
  for (const fs::path& file : fs::directory_iterator(detail::sharedFolder() / "template")) {
    const bool isOtherSource = file.stem() == "MODULE_NAME" && file.extension() != extension;
    if (isOtherSource || fs::is_directory(file)) continue;
    const fs::path gpuVersion = file.parent_path() / "cuda" / file.filename();
    copyTemplateFile(forGpu && fs::exists(gpuVersion) ? gpuVersion : file, folder, name, extension);
  }
  fmt::print(nextSteps, folder.string());
  return 0;
}

}  // namespace pixreco::command
