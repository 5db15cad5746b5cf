#pragma once

#include <deque>
#include <mutex>

#include <pixreco/framework/Source.h>

#include "storage/StoredOutput.h"

namespace pixreco::command {

/// Gives the events of an output of any format, and has an output for each of its tables. It reads on one thread at a
/// time, which is enough for a few events.
class StoredSource : public Source {
 public:
  Parameter<std::string> path{this, "path", required, "The output to read"};

  void declareOutputs(const JobInfo& job) override {
    stored_.emplace(*path);
    job.inputPath(std::filesystem::absolute(*path));
    for (const StoredTable& table : stored_->tables())
      outputs_.emplace_back(this, table.name().c_str(), "A stored table", table.info());
  }

  std::optional<SourceEvent> next() override {
    const std::scoped_lock lock(mutex_);
    if (next_ == stored_->eventCount()) return std::nullopt;
    SourceEvent event{.id = stored_->event(next_).id, .data = std::make_shared<std::size_t>(next_)};
    ++next_;
    return event;
  }

  void produce(Event& event) const {
    const std::scoped_lock lock(mutex_);
    for (std::size_t table = 0; table < outputs_.size(); ++table) {
      if (outputs_[table].consumed())
        copy(stored_->read(event.record<std::size_t>(), table), event.make(outputs_[table]));
    }
  }

 private:
  static void copy(const AnyTable& from, const AnyTableBuilder& to) {
    to.resize(from.rows());
    for (std::size_t column = 0; column < from.info().columns.size(); ++column)
      std::ranges::copy(from.bytes(column), to.bytes(column).begin());
  }

  mutable std::mutex mutex_;
  mutable std::optional<detail::StoredOutput> stored_;
  std::deque<Output<AnyTable>> outputs_;
  std::size_t next_ = 0;
};

}  // namespace pixreco::command
