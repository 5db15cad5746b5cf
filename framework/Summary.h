#pragma once

#include <cstdint>
#include <string>
#include <string_view>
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

  /// Tells the user that the results look wrong, although nothing has failed.
  void warn(std::string text) { warnings_.push_back(std::move(text)); }

  /// The rows that one of the module's own tables had in all events together. `output` is the name of its Output.
  std::uint64_t rows(std::string_view output) const;
  /// The sum over all events of the column that the Tally of one of the module's own outputs names.
  double sum(std::string_view output) const;

  /// False if the job is ending early, after an error or a signal.
  bool complete() const { return complete_; }

  /// Whether a writer should commit its files. It should not if the job failed before any event got through, or if
  /// the writer itself failed, since its files may then end in the middle of an event.
  bool worthKeeping() const { return worthKeeping_; }

 private:
  friend class detail::Job;

  detail::Results results_;
  std::vector<std::string> warnings_;
  std::vector<std::pair<std::string, std::uint64_t>> rows_;
  std::vector<std::pair<std::string, double>> sums_;
  bool complete_ = true;
  bool worthKeeping_ = true;
};

}  // namespace pixreco
