#pragma once

#include <string>
#include <variant>
#include <vector>

namespace pixreco {

namespace detail {
class Job;
using Results = std::vector<std::pair<std::string, std::variant<double, std::string>>>;
}  // namespace detail

/// A module's part of the closing summary and of the report.
class Summary {
 public:
  void add(std::string name, double value) { results_.emplace_back(std::move(name), value); }
  void add(std::string name, std::string text) { results_.emplace_back(std::move(name), std::move(text)); }

  /// False if the job is ending early, after an error or a signal.
  bool complete() const { return complete_; }

  /// Whether a writer should commit its files. It should not if the job failed before any event got through, or if
  /// the writer itself failed, which may leave them ending in mid-event.
  bool worthKeeping() const { return worthKeeping_; }

 private:
  friend class detail::Job;
  detail::Results results_;
  bool complete_ = true, worthKeeping_ = true;
};

}  // namespace pixreco
