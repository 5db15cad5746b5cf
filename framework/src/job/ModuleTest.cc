#include <fmt/format.h>

#include <set>

#include <pixreco/framework/ModuleTest.h>

#include "Job.h"
#include "base/Suggestion.h"
#include "batch/BatchData.h"

namespace pixreco {
namespace {

/// The name is quoted, since YAML gives some words, such as Null, another meaning.
void setType(detail::Configuration& configuration, const std::string& label, const std::string& name) {
  configuration.set(fmt::format("{}.type='{}'", label, name));
}

const detail::ModuleType& typeNamed(const std::string& name) {
  detail::Configuration configuration("modules: {}", "ModuleTest");
  setType(configuration, "tested", name);
  detail::loadPlugins();
  using enum detail::Kind;
  return detail::findType(configuration.section("modules").at("tested"), {Producer, Filter, Analyzer, Writer});
}

}  // namespace

/// Writes the configuration of a test, in which the modules are connected and all their tables are kept.
class ModuleTest::Chain {
 public:
  explicit Chain(const ModuleTest& test) : configuration(textOf(test), "ModuleTest") {
    for (const detail::Port* output : declarationsOf(*test.source_).outputs) given_.insert(output->name);
    unused_ = given_;
    for (const Link& link : test.modules_) add(link);
    if (unused_.empty()) return;
    const std::string& name = *unused_.begin();
    if (earlier_.contains(name))
      throw ConfigurationError(
          fmt::format("'{0}' is given, but the module with the label '{0}' takes its place", name));
    // The job refuses the name as an unknown key, and suggests the nearest.
    configuration.set(fmt::format("{0}.{1}=source.{1}", testedLabel, name));
  }

  detail::Configuration configuration;
  std::vector<std::string> tableNames;  ///< as Results takes them, in the order of the job's tables

 private:
  static std::string textOf(const ModuleTest& test) {
    std::string modules;
    for (const Link& link : test.modules_) modules += fmt::format("{}: {}, ", link.label, link.parameters);
    return fmt::format("modules: {{{}}}\nconditions: {}\noptions: {{streams: 1, poisonMemory: true}}", modules,
                       test.conditions_);
  }

  void add(const Link& link) {
    setType(configuration, link.label, link.type);
    const std::unique_ptr<Module> module = typeNamed(link.type).create();
    for (const detail::Port* input : declarationsOf(*module).inputs) connect(link.label, input->name);
    for (const detail::Port* output : declarationsOf(*module).outputs) {
      if (output->table == nullptr) continue;
      const std::string product = link.label + '.' + output->name;
      configuration.set(fmt::format("outputs.tables.table{}={}", tableNames.size(), product));
      tableNames.push_back(link.label == testedLabel ? output->name : product);
    }
    earlier_.insert(link.label);
  }

  void connect(const std::string& label, const std::string& input) {
    if (const Setting* written = configuration.section("modules").at(label).find(input)) {
      const auto reference = written->as<std::string>();
      if (earlier_.contains(reference.substr(0, reference.find('.')))) return;
    }
    if (earlier_.contains(input)) {
      configuration.set(fmt::format("{0}.{1}='{1}'", label, input));
    } else if (given_.contains(input)) {
      configuration.set(fmt::format("{0}.{1}=source.{1}", label, input));
      unused_.erase(input);
    }
  }

  std::set<std::string> given_;    // These are the names of the products that the test gives,
  std::set<std::string> unused_;   // those of them that no module has taken,
  std::set<std::string> earlier_;  // and the labels of the modules so far.
};

struct ModuleTest::Results::Contents {
  std::vector<std::string> tableNames;
  std::vector<std::vector<AnyTable>> events;
  std::vector<std::shared_ptr<const void>> memory;
  std::unique_ptr<detail::Job> job;  // Its modules may have lent rows to the tables.
  detail::Outcome outcome;
};

std::vector<std::string> ModuleTest::backends() const {
  const detail::ModuleType& type = typeNamed(modules_.back().type);
  std::vector<std::string> names;
  const bool isOnlyForGpu = type.produceOnHost == nullptr && type.produceOnGpu != nullptr;
  if (!isOnlyForGpu) names.emplace_back("cpu");
  if (detail::hasCodeForGpu(type) && !gpu::whyUnavailable()) names.emplace_back("cuda");
  return names;
}

ModuleTest::Results ModuleTest::run(const std::string& backend) const {
  Chain chain(*this);
  chain.configuration.setOption("backend", backend, "the back end");
  if (backend != "cpu") chain.configuration.set(fmt::format("{}.backend={}", testedLabel, backend));

  const auto contents = std::make_shared<Results::Contents>();
  contents->tableNames = chain.tableNames;
  const auto keep = [kept = contents.get()](const Event& event, std::span<const AnyTable> tables) {
    kept->events.emplace_back(tables.begin(), tables.end());
    kept->memory.push_back(batchOf(event).keepHostTables());
  };
  contents->job = std::make_unique<detail::Job>(chain.configuration, detail::Embedding{source_, keep});
  contents->outcome = contents->job->run();
  if (contents->outcome.error) throw std::runtime_error(*contents->outcome.error);
  Results results;
  results.contents_ = contents;
  return results;
}

detail::Extent ModuleTest::Results::find(const std::string& output, std::size_t event, const TableInfo& table) const {
  const std::vector<std::string>& names = contents_->tableNames;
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
    const bool isOfTested = results.label.substr(0, results.label.find('.')) == testedLabel;
    for (const auto& [figure, value] : results.values) {
      const std::string key = isOfTested ? figure : results.label + '.' + figure;
      if (key == name) return std::get<double>(value);
      names.push_back(key);
    }
  }
  throw std::invalid_argument(detail::unknownName("figure", name, names));
}

}  // namespace pixreco
