#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include <pixreco/framework/OutputFile.h>

#include "CommandLine.h"
#include "base/Installation.h"
#include "graph/Registry.h"

namespace pixreco::command {
namespace {

namespace fs = std::filesystem;

void checkName(const std::string& name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || std::isupper(static_cast<unsigned char>(name.front())) == 0 ||
      !std::ranges::all_of(name, plain)) {
    throw ConfigurationError(fmt::format(
        "'{}' cannot name a module's class: begin with a capital, and use only letters, digits and '_'", name));
  }
  detail::loadPlugins();
  if (detail::findModuleType(name) != nullptr)
    throw ConfigurationError(fmt::format("there is a module {} already", name));
}

}  // namespace

int newProject(const Arguments& arguments) {
  CommandLine line(
      "new NAME [--cuda]\n\nMakes the folder NAME, with a module of that name, a configuration and a test.");
  line.addSwitch("cuda", "Give the module code for the GPU too");
  if (!line.parse(arguments)) return 0;
  if (!line.argument()) throw ConfigurationError("name the module, as in: pixreco new MyHits");

  const fs::path given = fs::path(*line.argument()).lexically_normal();
  const fs::path folder = given.has_filename() ? given : given.parent_path();
  const std::string name = folder.filename();
  checkName(name);
  if (std::error_code error; fs::exists(folder, error) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw ConfigurationError(fmt::format("{} exists already", folder.string()));

  const std::string extension = line.value("cuda") ? ".cu" : ".cc", unused = line.value("cuda") ? ".cc" : ".cu";
  for (const fs::path& model : fs::directory_iterator(detail::sharedFolder() / "template")) {
    if (model.filename() == "MODULE_NAME" + unused) continue;
    std::string text = (std::ostringstream() << std::ifstream(model).rdbuf()).str();
    boost::replace_all(text, "MODULE_SOURCE", name + extension);
    boost::replace_all(text, "MODULE_NAME", name);
    boost::replace_all(text, "INSTALLATION_PREFIX", detail::installationPrefix().string());
    OutputFile file(folder / boost::replace_all_copy(model.filename().string(), "MODULE_NAME", name), JobInfo());
    file.write(text);
    file.commit();
  }
  fmt::print(
      "Made {}. In that folder:\n\n  cmake -B build && cmake --build build\n  ctest --test-dir build "
      "--output-on-failure\n"
      "  pixreco run job.yaml --output out/\n",
      folder.string());
  return 0;
}

}  // namespace pixreco::command
