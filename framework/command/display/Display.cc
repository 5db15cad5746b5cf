#include "Display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "../Console.h"
#include "../Signals.h"
#include "StoredJob.h"
#include "graph/FormatChoice.h"

namespace pixreco::command {
namespace {

using detail::Configuration;
using detail::Product;
using detail::quotedText;

constexpr const char* defaultEvents = "5";
constexpr std::size_t mostEvents = 100;

/// The options that say which events to take and where to find them, each with its flag. The display takes no others.
const std::map<std::string, std::string> keptOptions = {{"backend", "backend"},
                                                        {"data", "data"},
                                                        {"force", "force"},
                                                        {"maxEvents", "max-events"},
                                                        {"pickEvents", "pick-events"},
                                                        {"skipEvents", "skip-events"}};

/// A configuration has the name of an installed one or ends in .yaml. An output is a folder, or has a format's ending.
bool isStoredOutput(const std::filesystem::path& path) {
  detail::loadPlugins();
  if (path.extension() == ".root") return true;  // A build without ROOT then says what it lacks.
  if (path.extension() == ".yaml") return false;
  if (path.has_extension() && detail::findFormatType(path.string()) != nullptr) return true;
  return !path.has_filename() || std::filesystem::exists(path / "events.csv");
}

/// The configuration's source, conditions and producers. What else it has would write over the job's own results.
std::string reconstructionOf(const std::string& name) {
  const Configuration whole(name);
  detail::loadPlugins(whole.section("plugins"));
  std::vector<std::string> removed;
  if (whole.root().find("outputs") != nullptr) removed.emplace_back("outputs");
  for (const Setting& option : whole.section("options").entries()) {
    if (!keptOptions.contains(option.key()) || option.key() == "maxEvents")
      removed.push_back("options." + option.key());
  }
  for (const Setting& module : whole.section("modules").entries()) {
    using enum detail::Kind;
    const detail::Kind kind = detail::findType(module, {Producer, Filter, Analyzer, Writer}).kind;
    const bool hasResults = kind == Analyzer || kind == Writer;
    if (hasResults && module.key() != "display") removed.push_back("modules." + module.key());
  }
  const std::string file = whole.files().front();
  return fmt::format("include: {}\nremove: [{}]\n", quotedText(file), fmt::join(removed, ", "));
}

void applyFlags(const CommandLine& line, Configuration& configuration) {
  // As in `run`, a flag wins over --set.
  for (const std::string& assignment : line.values("set")) configuration.set(assignment);
  for (const auto& [key, flag] : keptOptions) {
    const std::optional<std::string> text = line.value(flag);
    if (!text) continue;
    if (key == "pickEvents") {
      configuration.setOption(key, splitAtCommas(*text), "--" + flag);
    } else {
      configuration.setOption(key, *text, "--" + flag);
    }
  }
  const Setting& options = configuration.section("options");
  if (options.find("pickEvents") == nullptr && options.find("maxEvents") == nullptr)
    configuration.setOption("maxEvents", defaultEvents, "--max-events");
}

/// The first table of this type. That of `preferred` comes before those of other modules.
const Product* findTable(const detail::Graph& graph, std::string_view type, const detail::Node* preferred = nullptr) {
  const Product* first = nullptr;
  for (const Product& product : graph.products()) {
    if (product.table() == nullptr || product.table()->name != type) continue;
    if (product.producer == preferred) return &product;
    if (first == nullptr) first = &product;
  }
  return first;
}

/// Raises the module's own limit on events, so that the job's options decide how many are drawn. Gives the module a
/// table for each input that the user has not connected.
void completeModule(Configuration& configuration, const std::string& name) {
  detail::Options options;
  configureAll(options, configuration.section("options"));
  const std::uint64_t events = options.maxEvents->value_or(options.pickEvents->size());
  if (events > mostEvents) throw ConfigurationError(fmt::format("a display takes at most {} events", mostEvents));
  configuration.set(fmt::format("display.events={}", mostEvents));

  JobInfo job{};
  factsOf(job).data = *options.data;
  const Configuration unconnected = configuration;  // The graph refers to its configuration, which must not change.
  const detail::Graph graph(unconnected, options, job, {.preferGpu = !whyNoGpu(options, {})});

  // The vertex finder has a copy of the tracks in which each knows its vertex.
  const Product* vertices = findTable(graph, "Vertices");
  const std::map<std::string, const Product*> tables = {
      {"hits", findTable(graph, "Hits")},
      {"tracks", findTable(graph, "Tracks", vertices != nullptr ? vertices->producer : nullptr)},
      {"trackHits", findTable(graph, "TrackHits")},
      {"vertices", vertices}};

  bool hasAnyTable = false;
  for (const auto& [input, product] : tables) {
    const bool isConnected = unconnected.section("modules").at("display").find(input) != nullptr;
    if (!isConnected && product != nullptr) configuration.set(fmt::format("display.{}={}", input, product->name));
    if (isConnected || product != nullptr) hasAnyTable = true;
  }
  if (!hasAnyTable) throw ConfigurationError(name + " has no hits, tracks or vertices to draw");
}

/// `run` takes the same flag for tables, so this keeps a page from getting such a name by habit.
std::string pageOf(const CommandLine& line) {
  std::string page = line.value("output").value_or("display.html");
  if (!page.ends_with(".html")) throw ConfigurationError(fmt::format("--output {}: a page must end in .html", page));
  return page;
}

/// Prints the module's part of the job's summary, and returns the exit status.
int conclude(const detail::Outcome& outcome) {
  for (const detail::Outcome::ModuleResults& results : outcome.results) {
    if (results.label != "display") continue;
    for (const auto& [name, value] : results.values) {
      const std::string text = std::visit([](const auto& shown) { return fmt::to_string(shown); }, value);
      fmt::print("{}: {}\n", name, text);
    }
  }
  if (outcome.error) throw std::runtime_error(*outcome.error);
  if (outcome.allEvents == 0) throw std::runtime_error("there is no event to draw");
  for (const std::string& warning : outcome.warnings) tellUser("warning: " + warning);
  return 0;
}

}  // namespace

int display(const Arguments& arguments) {
  CommandLine line(
      fmt::format("display CONFIG|OUTPUT [flags]\n\nDraws events as one HTML page, from a job or from a stored output. "
                  "It takes the first {} unless a flag chooses.\nThe job's own outputs and pages are not written. "
                  "The drawing module has the label `display`.",
                  defaultEvents));
  line.addValue("output", "PATH", "The page to write (default: display.html)");
  std::vector<std::string> keys;
  for (const auto& [key, flag] : keptOptions) keys.push_back(key);
  line.addJobFlags(keys);
  if (!line.parse(arguments)) return 0;
  const std::optional<std::string> name = line.argument();
  if (!name) throw ConfigurationError("name a stored output, or a configuration such as demo");

  std::optional<StoredJob> stored;
  if (isStoredOutput(*name)) stored.emplace(*name, line.value("data").has_value());
  const std::string events = stored ? stored->configuration() : reconstructionOf(*name);
  const std::string page = quotedText(pageOf(line));
  const std::string drawing = fmt::format("modules: {{display: {{type: EventDisplay, page: {}}}}}\n", page);

  Configuration configuration(events + drawing, "pixreco display");
  applyFlags(line, configuration);
  completeModule(configuration, *name);

  stopGentlyOnSignals();
  detail::Job job(std::move(configuration));
  detail::Outcome outcome = Console(job).process([] { return !interrupted(); });
  job.finish(outcome);
  return conclude(outcome);
}

}  // namespace pixreco::command
