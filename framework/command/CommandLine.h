#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>

#include <optional>

#include "Configuration.h"

namespace pixreco::command {

using Arguments = std::vector<std::string>;

// Each returns the exit status.
int run(const Arguments& arguments);
int modules(const Arguments& arguments);
int graph(const Arguments& arguments);
int scan(const Arguments& arguments);

/// A subcommand's flags and its one positional argument.
class CommandLine {
 public:
  explicit CommandLine(std::string usage);

  auto add() { return flags_.add_options(); }

  /// Adds --set, and a flag for each of these keys of `options`, or for all of them.
  void addJobFlags(const std::vector<std::string>& keys = {});

  /// Returns false if it has printed the help instead.
  bool parse(const Arguments& arguments);

  std::optional<std::string> value(const std::string& flag) const;
  std::vector<std::string> values(const std::string& flag) const;
  std::optional<std::string> argument() const { return value("argument"); }

  /// The file that the argument names, with the job flags applied.
  detail::Configuration configuration() const;

 private:
  std::string usage_;
  boost::program_options::options_description flags_{"Flags", 110};
  boost::program_options::variables_map values_;
  std::vector<std::string> optionKeys_;
};

}  // namespace pixreco::command
