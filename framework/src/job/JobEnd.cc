// The end of a job: the modules' last words, the closing of the outputs, and the totals for the summary.
#include <fmt/format.h>

#include <pixreco/framework/detail/Warning.h>

#include "Job.h"
#include "graph/RunningModule.h"
#include "histogram/JobHistograms.h"

namespace pixreco::detail {
namespace {

/// The rows of each table whose Tally has a title and no column.
std::vector<Outcome::Count> countsOf(const Graph& graph, Totals& totals) {
  std::vector<const Product*> counted;
  std::map<std::string, int> usesOfTitle;
  for (const Product& product : graph.products()) {
    const Tally& tally = product.port->tally;
    if (tally.title == nullptr || tally.column != nullptr) continue;
    counted.push_back(&product);
    ++usesOfTitle[tally.title];
  }
  std::vector<Outcome::Count> counts;
  for (const Product* product : counted) {
    std::string title = product->port->tally.title;
    if (usesOfTitle[title] > 1 || title == "events") title += fmt::format(" ({})", product->name);
    counts.push_back({title, totals.rows[product->name]});
  }
  return counts;
}

/// The rows by value of each table whose Tally has a title and a column.
void addTallies(const Graph& graph, Totals& totals, Outcome& outcome) {
  for (const Product& product : graph.products()) {
    const Tally& tally = product.port->tally;
    if (tally.title == nullptr || tally.column == nullptr) continue;
    Results values;
    for (const auto& [value, rows] : totals.tallies[product.name])
      values.emplace_back(std::to_string(value), static_cast<double>(rows));
    outcome.results.push_back({product.name, tally.title, std::move(values)});
  }
}

void addIncompleteInputs(const std::vector<std::filesystem::path>& inputs, Outcome& outcome) {
  if (inputs.empty()) return;
  Results values;
  for (const std::filesystem::path& path : inputs) values.emplace_back(path.string(), "marked as incomplete");
  outcome.results.push_back({"inputs", "", std::move(values)});
}

double sumOfValues(const std::map<std::int64_t, std::uint64_t>& rowsByValue) {
  double sum = 0;
  for (const auto& [value, rows] : rowsByValue) sum += static_cast<double>(value) * static_cast<double>(rows);
  return sum;
}

}  // namespace

bool Job::anyEventIsDone(const Outcome& outcome) const {
  return ending_.position > 0 && outcome.events + outcome.warmupEvents > 0;
}

void Job::endModule(const Node& node, Outcome& outcome) {
  Summary summary;
  summary.complete_ = !failure_.message();
  summary.worthKeeping_ = summary.complete_ || (anyEventIsDone(outcome) && failure_.culprit() != &node);
  for (const Port* output : node.declared().outputs) {
    const std::string& product = graph_->products().at(output->product).name;
    if (output->table != nullptr) summary.rows_.emplace_back(output->name, totals_.rows[product]);
    if (output->tally.column != nullptr)
      summary.sums_.emplace_back(output->name, sumOfValues(totals_.tallies[product]));
  }

  filesOf(info_).jobHasFailed = !summary.complete_;
  try {
    const RunningModule running(node);
    node.module->endJob(summary);
  } catch (...) {
    const std::string message = fmt::format("{} failed at the end of the job: {}", node.title(), currentError());
    if (failure_.message()) warnOnce(message);  // Only the first error is reported as the job's.
    failure_.recordEarlyEnd(message);
  }
  if (!summary.results_.empty()) outcome.results.push_back({node.label, "", std::move(summary.results_)});
  for (const std::string& warning : summary.warnings_)
    outcome.warnings.push_back(fmt::format("{}: {}", node.title(), warning));
}

void Job::closeOutputs(Outcome& outcome) {
  const bool worthKeeping = !failure_.message() || anyEventIsDone(outcome);
  for (const StoredAt& place : storage_->close(ending_, totals_, worthKeeping)) outcome.outputs.push_back(place);
}

void Job::finish(Outcome& outcome) {
  outcome.allEvents = totals_.events;
  outcome.counts = countsOf(*graph_, totals_);
  outcome.passCounts = passCountsOf(*graph_, totals_);
  outcome.skipped = totals_.skipped;
  outcome.reconstruction = *options_.reconstruction;
  outcome.hasHistograms = hasHistograms(*graph_);
  addTallies(*graph_, totals_, outcome);
  addIncompleteInputs(filesOf(info_).incompleteInputs, outcome);

  for (const Node& source : graph_->conditionsSources()) endModule(source, outcome);
  for (const Step& step : steps_) {
    if (step.node != nullptr) endModule(*step.node, outcome);
  }
  // The outputs come last, since they are marked as incomplete if a module fails at its end.
  closeOutputs(outcome);
  outcome.moduleFiles = filesOf(info_).written();
  outcome.error = failure_.message();
}

}  // namespace pixreco::detail
