#include <fmt/format.h>

#include <pixreco/framework/ModuleTest.h>

#include "Job.h"
#include "base/Suggestion.h"
#include "batch/BatchData.h"

namespace pixreco {
namespace {

/// The name is quoted, since YAML gives some words, such as Null, another meaning.
void setType(detail::Configuration& configuration, const std::string& name) {
  configuration.set(fmt::format("tested.type='{}'", name));
}

const detail::ModuleType& typeNamed(const std::string& name) {
  detail::Configuration configuration("modules: {}", "ModuleTest");
  setType(configuration, name);
  detail::loadPlugins();
  using enum detail::Kind;
  return detail::findType(configuration.section("modules").at("tested"), {Producer, Filter, Analyzer, Writer});
}

}  // namespace

struct ModuleTest::Results::Contents {
  std::vector<std::vector<AnyTable>> events;
  std::vector<std::shared_ptr<const void>> memory;
  std::unique_ptr<detail::Job> job;  // Its modules may have lent rows to the tables.
  detail::Outcome outcome;
};

std::vector<std::string> ModuleTest::backends() const {
  const detail::ModuleType& type = typeNamed(type_);
  std::vector<std::string> names;
  const bool isOnlyForGpu = type.produceOnHost == nullptr && type.produceOnGpu != nullptr;
  if (!isOnlyForGpu) names.emplace_back("cpu");
  if (detail::hasCodeForGpu(type) && !gpu::whyUnavailable()) names.emplace_back("cuda");
  return names;
}

ModuleTest::Results ModuleTest::run(const std::string& backend) const {
  detail::Configuration configuration(
      fmt::format("modules: {{tested: {}}}\nconditions: {}\noptions: {{streams: 1, poisonMemory: true}}", parameters_,
                  conditions_),
      "ModuleTest");
  configuration.setOption("backend", backend, "the back end");
  setType(configuration, type_);
  if (backend != "cpu") configuration.set("tested.backend=" + backend);
  for (const detail::Port* given : declarationsOf(*source_).outputs)
    configuration.set(fmt::format("tested.{0}=source.{0}", given->name));
  const std::unique_ptr<Module> module = typeNamed(type_).create();
  for (const detail::Port* output : declarationsOf(*module).outputs) {
    if (output->table != nullptr) configuration.set(fmt::format("outputs.tables._{0}=tested.{0}", output->name));
  }

  const auto contents = std::make_shared<Results::Contents>();
  const auto keep = [kept = contents.get()](const Event& event, std::span<const AnyTable> tables) {
    kept->events.emplace_back(tables.begin(), tables.end());
    kept->memory.push_back(batchOf(event).keepHostTables());
  };
  contents->job = std::make_unique<detail::Job>(configuration, detail::Embedding{source_, keep});
  contents->outcome = contents->job->run();
  if (contents->outcome.error) throw std::runtime_error(*contents->outcome.error);
  Results results;
  results.contents_ = contents;
  return results;
}

detail::Extent ModuleTest::Results::find(const std::string& output, std::size_t event, const TableInfo& table) const {
  std::vector<std::string> names;
  for (const StoredTable& stored : contents_->job->tables()) names.push_back(stored.name().substr(1));
  const auto found = std::ranges::find(names, output);
  if (found == names.end()) throw std::invalid_argument(detail::unknownName("output", output, names));
  const AnyTable& rows = contents_->events.at(event)[found - names.begin()];
  if (!isSameTable(rows.info(), table))
    throw std::invalid_argument(fmt::format("the output '{}' has another type", output));
  return extentOf(rows);
}

double ModuleTest::Results::summary(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& results : contents_->outcome.results) {
    for (const auto& [key, value] : results.values) {
      if (key == name) return std::get<double>(value);
      names.push_back(key);
    }
  }
  throw std::invalid_argument(detail::unknownName("figure", name, names));
}

}  // namespace pixreco
