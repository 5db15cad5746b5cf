#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace pixreco::detail {

/// Something that is valid YAML, but may not mean what its author thinks. Lines and columns count from 0.
struct YamlDoubt {
  int line, column;
  std::string message;
};

/// A dry run of the parser, which builds nothing. It throws a YAML::Exception for the mistakes that yaml-cpp would
/// take in silence: a quotation mark that is not closed, text that is dropped as a tag, and a stray comma, at which
/// it would make empty documents until memory runs out.
std::vector<YamlDoubt> checkYaml(const std::string& text, std::size_t maxValues);

}  // namespace pixreco::detail
