#pragma once

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>

namespace pixreco::detail {

/// A dry run of the parser, which builds nothing. At a stray comma, yaml-cpp would make empty documents until memory
/// runs out.
class YamlWatch : YAML::EventHandler {
 public:
  /// Throws a YAML::Exception.
  static void check(const std::string& text, std::size_t maxValues) {
    std::istringstream stream(text);
    YamlWatch watch(maxValues);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(watch);) {
    }
  }

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  explicit YamlWatch(std::size_t maxValues) : maxValues_(maxValues) {}

  void count(Mark mark) {
    if (++values_ > maxValues_)
      throw YAML::Exception(mark, "it has more than " + std::to_string(maxValues_) + " values");
  }

  void OnDocumentStart(Mark mark) override {
    if (mark.pos == lastStart_) throw YAML::Exception(mark, "a stray character");
    lastStart_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark mark, YAML::anchor_t) override { count(mark); }
  void OnAlias(Mark mark, YAML::anchor_t) override { count(mark); }
  void OnScalar(Mark mark, Text, YAML::anchor_t, Text) override { count(mark); }
  void OnSequenceStart(Mark mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override { count(mark); }
  void OnSequenceEnd() override {}
  void OnMapStart(Mark mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override { count(mark); }
  void OnMapEnd() override {}

  std::size_t maxValues_, values_ = 0;
  int lastStart_ = -1;
};

}  // namespace pixreco::detail
