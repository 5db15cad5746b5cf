#pragma once

#include <deque>

#include <pixreco/framework/OutputFormat.h>

#include "base/WriteQueue.h"

namespace pixreco::detail {

/// The writer that stands for `outputs` in the graph. It gathers an event's tables, and the job says where they go.
class Outputs : public Writer {
 public:
  using Sink = std::function<void(const Event& event, std::span<const AnyTable> tables)>;

  /// `output` makes the product.
  void add(const std::string& name, const Port& output);
  const std::vector<StoredTable>& tables() const { return tables_; }

  /// Whether write() must be called for each event, in input order.
  bool writesInTurn() const { return sink != nullptr; }
  /// Gives the event's tables to the sink.
  void write(const Event& event) override;

  /// Copies the event's tables for the queue. Several streams may do so at once.
  void copy(const Event& event, WriteQueue::Blocks& batch) const;

  Sink sink;                    ///< for a program that takes the tables itself
  WriteQueue* queue = nullptr;  ///< null unless the streams write them to a file

 private:
  std::vector<AnyTable> tablesOf(const Event& event) const;

  std::vector<StoredTable> tables_;
  std::deque<Input<AnyTable>> inputs_;
};

}  // namespace pixreco::detail
