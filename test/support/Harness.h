#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco::test {

namespace fs = std::filesystem;

bool skips(const std::optional<std::string>& reason);
/// The part if the text has it, else the text, so that a failed check shows both.
std::string ifContaining(const std::string& text, const std::string& part);
std::string errorOf(const std::function<void()>& action);

std::string readFile(const fs::path& path);
fs::path buildFolder();

/// A temporary folder.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  std::string path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }
  std::string write(const std::string& name, const std::string& content) const;

 private:
  fs::path path_;
};

/// A CSV file's columns by name.
using Csv = std::map<std::string, std::vector<double>>;
Csv parseCsv(const std::string& contents);

struct JobResult {
  Csv table(const std::string& name) const;

  std::string error;
  std::uint64_t events = 0, reruns = 0;
  bool complete = false;  ///< as the output says
  Csv eventIds;
  std::vector<std::uint64_t> skipped;
  std::map<std::string, std::string> files;                      ///< each output table's text
  std::map<std::string, std::map<std::string, double>> results;  ///< by label and name
};

/// Runs a job in this process and collects its tables. The configuration is a file's name or, if it has several
/// lines, its text. Changes are as for --set. What keeps the job from starting is thrown.
JobResult runJob(const std::string& configuration, const std::string& backend,
                 const std::vector<std::string>& changes = {});

struct CommandResult {
  int status;
  std::string out, err;
};

CommandResult shell(const std::string& command);
/// Runs the pixreco command. The prefix may set variables.
CommandResult command(const std::string& arguments, const std::string& prefix = "");

}  // namespace pixreco::test
