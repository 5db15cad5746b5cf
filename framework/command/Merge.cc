#include <fmt/format.h>
#include <sys/resource.h>

#include <deque>

#include "CommandLine.h"
#include "base/JobFiles.h"
#include "config/Options.h"
#include "storage/Provenance.h"
#include "storage/StoredOutput.h"

namespace pixreco::command {
namespace {

using detail::Provenance;
using detail::StoredOutput;

struct Input {
  std::string path;
  Provenance provenance;
};

/// The parts of one shard, in order.
using Parts = std::vector<const Input*>;

void checkWhole(std::uint64_t index, std::uint64_t count, Parts& parts) {
  const auto fail = [&](const std::string& cause) {
    throw std::runtime_error(count > 1 ? fmt::format("shard {}/{}: {}", index, count, cause) : cause);
  };
  if (parts.empty()) fail("its output is missing");
  std::ranges::sort(parts, {}, [](const Input* part) { return part->provenance.first; });
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Provenance& part = parts[i]->provenance;
    const std::uint64_t expected = i > 0 ? parts[i - 1]->provenance.end.position : 0;
    if (i > 0 && (part.first < expected || part.first == parts[i - 1]->provenance.first))
      fail(fmt::format("{} and {} overlap", parts[i - 1]->path, parts[i]->path));
    if (part.first > expected) fail(fmt::format("a part is missing before {}", parts[i]->path));
    if (!part.complete) fail(fmt::format("{} is incomplete; --resume finishes its job", parts[i]->path));
  }
  if (!parts.back()->provenance.end.finished)
    fail(fmt::format("{} ends before the input does: a later part is missing, or its job needs --resume",
                     parts.back()->path));
}

std::vector<Parts> sortIntoShards(const std::vector<Input>& inputs) {
  const Input& model = inputs.front();
  std::vector<Parts> shards(model.provenance.shard.count);
  for (const Input& input : inputs) {
    std::optional<std::string> difference = model.provenance.difference(input.provenance);
    if (input.provenance.shard.count != shards.size())
      difference =
          fmt::format("they are shards {} and {}", model.provenance.shard.text(), input.provenance.shard.text());
    if (difference)
      throw std::runtime_error(
          fmt::format("{} and {} come from different jobs: {}", model.path, input.path, *difference));
    shards[input.provenance.shard.index].push_back(&input);
  }
  for (std::size_t index = 0; index < shards.size(); ++index) {
    checkWhole(index, shards.size(), shards[index]);
    const Input &first = *shards.front().back(), &last = *shards[index].back();
    if (first.provenance.end.position == last.provenance.end.position) continue;
    throw std::runtime_error(fmt::format("{} and {} come from different jobs: the one has {} events and the other {}",
                                         first.path, last.path, first.provenance.end.position,
                                         last.provenance.end.position));
  }
  return shards;
}

/// Goes through a shard's events, with one part open at a time.
class Cursor {
 public:
  explicit Cursor(const Parts& parts) : parts_(parts) {}

  /// Moves to the next event, and gives its position.
  std::optional<std::uint64_t> advance() {
    for (++event_; !open_ || event_ >= open_->events().size(); event_ = 0) {
      if (opened_ == parts_.size()) return std::nullopt;
      open_.emplace(parts_[opened_++]->path);
    }
    return open_->events()[event_].position;
  }

  void copyTo(TableWriter& writer) { open_->copyEvent(event_, writer); }

  /// After the last event: the analysers' sums over the whole shard.
  const std::string& state() const { return open_->metadata().state; }

 private:
  const Parts& parts_;
  std::size_t opened_ = 0, event_ = 0;
  std::optional<StoredOutput> open_;
};

/// Every shard has files open at once.
void allowMoreOpenFiles() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::uint64_t join(const std::vector<Parts>& shards, TableWriter& writer) {
  allowMoreOpenFiles();
  std::deque<Cursor> cursors(shards.begin(), shards.end());
  std::multimap<std::uint64_t, Cursor*> next;
  const auto advance = [&](Cursor& cursor) {
    if (const auto position = cursor.advance()) next.emplace(*position, &cursor);
  };
  std::ranges::for_each(cursors, advance);
  std::uint64_t events = 0;
  for (; !next.empty(); ++events) {
    Cursor& cursor = *next.extract(next.begin()).mapped();
    cursor.copyTo(writer);
    advance(cursor);
  }

  Provenance whole = shards.front().back()->provenance;
  whole.coverAll();
  detail::Totals totals;
  std::string state;
  for (std::size_t index = 0; index < shards.size(); ++index) {
    for (const Input* part : shards[index]) totals += {.skipped = part->provenance.skipped};
    whole.end.resumable = whole.end.resumable && shards[index].back()->provenance.end.resumable;
    state += cursors[index].state();
  }
  whole.skipped = totals.skipped;
  writer.close(whole.metadata(state));
  return events;
}

}  // namespace

int merge(const Arguments& arguments) {
  CommandLine line(
      "merge OUT IN... [flags]\n\nJoins the outputs of all shards of a job, with all their parts, in input order. They "
      "may be\n"
      "given in any order and format, so one alone is converted to the format of OUT.",
      -1);
  line.addSwitch("force", "Replace OUT if it exists");
  line.addRepeated("set", "outputs.KEY=VALUE", "Set a parameter of OUT's format, such as outputs.compression=4");
  if (!line.parse(arguments)) return 0;
  const std::vector<std::string> paths = line.arguments();
  if (paths.size() < 2) throw ConfigurationError("name the output and then the inputs; --help shows how");

  detail::loadPlugins();
  const std::string path = detail::withDefaultSuffix(paths.front());
  const std::unique_ptr<Module> format = detail::formatFor(path).create();
  detail::Configuration settings("outputs: {}", "merge");
  for (const std::string& assignment : line.values("set")) settings.set(assignment);
  settings.root().allowOnly({"outputs"});
  detail::configureAll(*format, settings.section("outputs"));

  if (!line.value("force") && path.back() != '/' && std::filesystem::exists(path))
    throw ConfigurationError(
        fmt::format("{}: the file exists, and the first argument is the output; --force replaces it", path));
  const JobInfo job{};
  factsOf(job).force = line.value("force").has_value();
  std::vector<Input> inputs;
  std::vector<StoredTable> tables;
  for (const std::string& input : std::span(paths).subspan(1)) {
    const StoredOutput stored(input);
    inputs.push_back({input, Provenance(stored.metadata(), input)});
    tables = stored.tables();
    std::vector<std::filesystem::path>& kept = detail::filesOf(job).inputs;
    kept.emplace_back(input);
    if (is_directory(stored.path())) kept.insert(kept.end(), std::filesystem::directory_iterator(input), {});
  }
  const std::vector<Parts> shards = sortIntoShards(inputs);
  const std::uint64_t events = join(shards, *static_cast<const OutputFormat&>(*format).create(path, tables, job));
  fmt::print("{}: {} events from {} outputs\n", path, events, inputs.size());
  return 0;
}

}  // namespace pixreco::command
