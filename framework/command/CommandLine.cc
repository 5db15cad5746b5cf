#include "CommandLine.h"

#include <boost/algorithm/string/split.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "base/Suggestion.h"
#include "config/Options.h"

namespace pixreco::command {
namespace {

namespace po = boost::program_options;

/// Turns maxEvents into max-events.
std::string flagOf(const std::string& key) {
  std::string flag;
  for (const unsigned char letter : key) {
    if (std::isupper(letter) != 0) flag += '-';
    flag += static_cast<char>(std::tolower(letter));
  }
  return flag;
}

/// What --help shows after the flag.
std::string valueName(const detail::ParameterBase::Description& option) {
  if (!option.allowed.choices.empty()) return fmt::to_string(fmt::join(option.allowed.choices, "|"));
  if (option.kind == "list of text") return "LABEL,...";
  if (option.kind.starts_with("list")) return "N,...";
  if (option.kind == "map") return "I/N";
  if (option.kind == "text") return "PATH";
  if (option.kind == "number") return "SECONDS";
  return "N";
}

/// `--output $OUT --force` with an empty OUT must not write a file named --force.
void checkNoFlagIsTakenAsValue(const po::parsed_options& parsed) {
  for (const po::option& option : parsed.options) {
    const std::vector<std::string>& words = option.original_tokens;
    if (words.size() != 2 || !(words[1].starts_with("--") || words[1] == "-h")) continue;
    throw ConfigurationError(fmt::format(
        "{0} needs a value, but the flag {1} follows it; if that is the value, write {0}={1}", words[0], words[1]));
  }
}

}  // namespace

int statusOfCurrentError() {
  try {
    throw;
  } catch (const ConfigurationError&) {
    return wrongUsage;
  } catch (...) {
    return failed;
  }
}

std::vector<std::string> splitAtCommas(const std::string& list) {
  std::vector<std::string> items;
  boost::split(items, list, [](char letter) { return letter == ','; });
  return items;
}

CommandLine::CommandLine(std::string usage, int mostArguments)
    : usage_(std::move(usage)), mostArguments_(mostArguments) {
  flags_.add_options()("help,h", "Show this text");
}

void CommandLine::addSwitch(const char* flag, const char* help) {
  flags_.add_options()(flag, po::value<std::string>()->zero_tokens()->implicit_value("true", ""), help);
}

void CommandLine::addValue(const char* flag, const char* valueName, const char* help) {
  flags_.add_options()(flag, po::value<std::string>()->value_name(valueName), help);
}

void CommandLine::addRepeated(const char* flag, const char* valueName, const char* help) {
  flags_.add_options()(flag, po::value<std::vector<std::string>>()->value_name(valueName), help);
}

void CommandLine::addJobFlags(const std::vector<std::string>& keys) {
  addRepeated("set", "LABEL.KEY=VALUE",
              "Change a key of a module, or of source, conditions, outputs or options; may be repeated");
  detail::Options options;
  for (const detail::ParameterBase* parameter : declarationsOf(options).parameters) {
    const auto& option = descriptionOf(*parameter);
    if (!keys.empty() && std::ranges::count(keys, option.name) == 0) continue;
    options_.push_back({option.name, option.kind.starts_with("list")});
    if (option.kind == "boolean") {
      addSwitch(flagOf(option.name).c_str(), option.help);
    } else {
      addValue(flagOf(option.name).c_str(), valueName(option).c_str(), option.help);
    }
  }
}

bool CommandLine::parse(const Arguments& arguments) {
  po::options_description all;
  all.add(flags_);
  all.add_options()("argument", po::value<std::vector<std::string>>());
  po::positional_options_description positional;
  positional.add("argument", mostArguments_);
  try {
    // An abbreviation that works today would break when a later release adds a flag.
    constexpr int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(arguments).options(all).style(style).positional(positional).run();
    checkNoFlagIsTakenAsValue(parsed);
    po::store(parsed, values_);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> valid;
    for (const auto& flag : flags_.options()) valid.push_back("--" + flag->long_name());
    throw ConfigurationError(detail::unknownName("flag", error.get_option_name(), valid));
  } catch (const po::too_many_positional_options_error&) {
    throw ConfigurationError("too many arguments for: pixreco " + usage_.substr(0, usage_.find('\n')) +
                             "; --help lists the flags");
  } catch (const po::error& error) {
    throw ConfigurationError(error.what());
  }
  if (!values_.contains("help")) return true;
  std::cout << "Usage: pixreco " << usage_ << "\n\n" << flags_;
  return false;
}

std::optional<std::string> CommandLine::value(const std::string& flag) const {
  if (!values_.contains(flag)) return std::nullopt;
  return values_[flag].as<std::string>();
}

std::vector<std::string> CommandLine::values(const std::string& flag) const {
  return values_.contains(flag) ? values_[flag].as<std::vector<std::string>>() : std::vector<std::string>();
}

std::optional<std::string> CommandLine::argument() const {
  if (arguments().empty()) return std::nullopt;
  return arguments().front();
}

detail::Configuration CommandLine::configuration() const {
  const auto file = argument();
  if (!file) throw ConfigurationError("name a configuration file, or one that comes with pixreco, such as demo");
  detail::Configuration configuration(*file);
  // Someone who says when to stop does not expect the file's other limit to come first.
  if (value("max-events") || value("duration")) {
    configuration.removeOption("maxEvents");
    configuration.removeOption("duration");
  }
  for (const std::string& assignment : values("set")) configuration.set(assignment);
  for (const auto& [key, isList] : options_) {
    const std::optional<std::string> text = value(flagOf(key));
    if (!text) continue;
    const std::string flag = "--" + flagOf(key);
    if (isList) {
      configuration.setOption(key, splitAtCommas(*text), flag);
    } else {
      configuration.setOption(key, *text, flag);
    }
  }
  return configuration;
}

}  // namespace pixreco::command
