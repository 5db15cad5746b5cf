#pragma once

#include <deque>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::detail {

/// The writer that stands for `outputs` in the graph. It gathers an event's tables, and the job says where they go.
class Outputs : public Writer {
 public:
  using Sink = std::function<void(const Event& event, std::span<const AnyTable> tables)>;

  /// `output` makes the product.
  void add(const std::string& name, const Port& output);
  const std::vector<StoredTable>& tables() const { return tables_; }

  void write(const Event& event) override;

  Sink sink;

 private:
  std::vector<StoredTable> tables_;
  std::deque<Input<AnyTable>> inputs_;
  std::vector<AnyTable> rows_;
};

}  // namespace pixreco::detail
