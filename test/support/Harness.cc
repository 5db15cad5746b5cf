#include "Harness.h"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "job/Job.h"

namespace pixreco::test {
namespace {

std::vector<std::string> fieldsOf(const std::string& line) {
  std::vector<std::string> fields;
  boost::split(fields, line, boost::is_any_of(","));
  return fields;
}

}  // namespace

bool skips(const std::optional<std::string>& reason) {
  if (reason) fmt::print("SKIPPED: {}\n", *reason);
  return reason.has_value();
}

std::string ifContaining(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos ? part : text;
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

std::string readFile(const fs::path& path) {
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return (std::ostringstream() << stream.rdbuf()).str();
}

fs::path buildFolder() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

Folder::Folder() {
  std::string name = fs::temp_directory_path() / "pixreco-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

Csv JobResult::table(const std::string& name) const { return parseCsv(files.at(name)); }

Csv parseCsv(const std::string& contents) {
  std::istringstream text(contents);
  std::string line;
  std::getline(text, line);
  const std::vector<std::string> names = fieldsOf(line);

  Csv csv;
  for (const std::string& name : names) csv[name] = {};
  while (std::getline(text, line)) {
    const std::vector<std::string> fields = fieldsOf(line);
    for (std::size_t column = 0; column < names.size(); ++column) {
      csv[names[column]].push_back(std::strtod(fields.at(column).c_str(), nullptr));
    }
  }
  return csv;
}

JobResult runJob(const std::string& configuration, const std::string& backend,
                 const std::vector<std::string>& changes) {
  const Folder folder;
  const bool isText = configuration.find('\n') != std::string::npos;
  detail::Configuration settings(isText ? folder.write("job.yaml", configuration) : configuration);
  settings.setOption("backend", backend, "--backend");
  if (settings.section("modules").find("monitor") != nullptr) settings.set("monitor.page=" + folder / "page.html");
  for (const std::string& change : changes) settings.set(change);
  if (!settings.section("outputs").isNull()) settings.setOption("output", folder / "out/", "--output");

  const detail::Outcome outcome = detail::Job(settings).run();
  JobResult result{outcome.error.value_or(""), outcome.events, outcome.reruns};
  for (const auto& [label, title, values] : outcome.results) {
    std::map<std::string, double>& numbers = result.results[label];
    for (const auto& [name, value] : values) {
      if (const double* number = std::get_if<double>(&value)) numbers[name] = *number;
    }
  }
  for (const detail::SkippedEvent& event : outcome.skipped) result.skipped.push_back(event.id.event);
  if (!fs::exists(folder / "out")) return result;
  for (const fs::path& file : fs::directory_iterator(folder / "out")) {
    if (file.extension() == ".csv") result.files[file.stem()] = readFile(file);
  }
  result.eventIds = result.table("events");
  result.files.erase("events");
  result.complete = readFile(folder / "out/provenance.json").find("\"complete\": true") != std::string::npos;
  return result;
}

CommandResult shell(const std::string& command) {
  const Folder folder;
  const int status = std::system(fmt::format("({}) >'{}' 2>'{}'", command, folder / "out", folder / "err").c_str());
  return {WEXITSTATUS(status), readFile(folder / "out"), readFile(folder / "err")};
}

CommandResult command(const std::string& arguments, const std::string& prefix) {
  return shell(fmt::format("{} '{}/bin/pixreco' {}", prefix, buildFolder().string(), arguments));
}

}  // namespace pixreco::test
