#pragma once

#include <deque>

#include <pixreco/framework/OutputFormat.h>
#include <pixreco/framework/detail/SmallEvents.h>

#include "Node.h"
#include "base/WriteQueue.h"

namespace pixreco::detail {

/// The writer that stands for one of the job's outputs in the graph. It gathers an event's tables, and the job says
/// where they go.
class Outputs : public Writer {
 public:
  using Sink = std::function<void(const Event& event, std::span<const AnyTable> tables)>;

  /// The main output has no name. The others are those under `outputs.extra`.
  Outputs(std::string name, const Setting& settings) : name_(std::move(name)), settings_(settings) {}

  bool isMain() const { return name_.empty(); }
  /// Its key in the configuration.
  std::string label() const { return isMain() ? "outputs" : "outputs.extra." + name_; }
  /// How a message names it.
  std::string title() const { return isMain() ? "the output" : "the output '" + name_ + "'"; }
  const Setting& settings() const { return settings_; }
  /// The type of its node, which has the name of its format.
  const ModuleType& nodeType() const { return nodeType_; }

  /// Has it stored in a file or folder. Returns the format, whose parameters the caller must set.
  Module& storeAt(std::string path, const ModuleType& format);
  /// Null if it is not stored.
  const Node* format() const { return format_ ? &*format_ : nullptr; }
  const std::string& path() const { return path_; }

  /// `output` makes the product. `columns` are indices in rising order; if there are none, all columns are taken.
  void add(const std::string& name, const std::string& productName, const Port& output,
           std::vector<std::uint32_t> columns);
  const std::vector<StoredTable>& tables() const { return tables_; }
  const std::vector<std::string>& productNames() const { return productNames_; }

  /// Whether write() must be called for each event, in input order.
  bool writesInTurn() const { return sink != nullptr; }
  /// Gives the event's tables to the sink.
  void write(const Event& event) override;

  /// Copies the event's tables for the queue. Several streams may do so at once.
  void copy(const Event& event, WriteQueue::Blocks& batch) const;
  /// The same for a batch of small events. Returns false if they must be copied one by one instead.
  bool copyAll(const SmallEvents& events, WriteQueue::Blocks& batch) const;

  std::string filterName;           ///< the product that `when` names, if any
  Sink sink;                        ///< for a program that takes the tables itself
  WriteQueue* queue = nullptr;      ///< null unless the streams write them to a file
  std::uint64_t firstPosition = 0;  ///< The file has the events before it already, from the job that this one resumes.

 private:
  std::vector<AnyTable> tablesOf(const Event& event) const;

  std::string name_;
  const Setting& settings_;
  ModuleType nodeType_{"", "", Kind::Writer, nullptr};
  std::optional<Node> format_;
  std::string path_;
  std::vector<StoredTable> tables_;
  std::vector<std::string> productNames_;
  std::deque<Input<AnyTable>> inputs_;
};

/// How an output describes the table that a module makes.
StoredTable storedTableOf(const std::string& name, const Port& output);

}  // namespace pixreco::detail
