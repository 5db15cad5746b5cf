#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/variables_map.hpp>

#include <optional>
#include <string>
#include <vector>

#include "config/Configuration.h"

namespace pixreco::command {

using Arguments = std::vector<std::string>;

// These are the subcommands. Each returns the exit status.
int run(const Arguments& arguments);
int modules(const Arguments& arguments);
int graph(const Arguments& arguments);
int scan(const Arguments& arguments);
int compare(const Arguments& arguments);
int merge(const Arguments& arguments);
int newProject(const Arguments& arguments);

/// The exit statuses other than 0.
constexpr int failed = 1, wrongUsage = 2;

/// The exit status for the exception that is being handled.
int statusOfCurrentError();

std::vector<std::string> splitAtCommas(const std::string& list);

/// A subcommand's flags and its positional arguments.
class CommandLine {
 public:
  explicit CommandLine(std::string usage, int mostArguments = 1);

  void addSwitch(const char* flag, const char* help);
  void addValue(const char* flag, const char* valueName, const char* help);
  void addRepeated(const char* flag, const char* valueName, const char* help);

  /// Adds --set, and a flag for each of these keys of `options`, or for all of them.
  void addJobFlags(const std::vector<std::string>& keys = {});

  /// Returns false if it has printed the help instead.
  bool parse(const Arguments& arguments);

  std::optional<std::string> value(const std::string& flag) const;
  std::vector<std::string> values(const std::string& flag) const;
  std::vector<std::string> arguments() const { return values("argument"); }
  std::optional<std::string> argument() const;

  /// The file that the argument names, with the job flags applied.
  detail::Configuration configuration() const;

 private:
  /// A key of the configuration's `options` that has a flag here.
  struct Option {
    std::string key;
    bool isList;
  };

  std::string usage_;
  int mostArguments_;
  boost::program_options::options_description flags_{"Flags", 110};
  boost::program_options::variables_map values_;
  std::vector<Option> options_;
};

}  // namespace pixreco::command
